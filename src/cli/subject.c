#include "subject.h"

#include <math.h>
#include <string.h>

#include "stopwatch.h"

static void override_integer(uint32_t *setting, Integer option) {
    if (option.given)
        *setting = (uint32_t)option.value;
}

static void override_real(double *setting, Real option) {
    if (option.given)
        *setting = option.value;
}

static void override_triple(double setting[3], Triple option) {
    if (option.given)
        memcpy(setting, option.value, sizeof option.value);
}

static bool looks_along_y(const rt_camera *camera) {
    const double *from = camera->from, *at = camera->at;
    return hypot(at[0] - from[0], at[2] - from[2]) <= 1e-6 * fabs(at[1] - from[1]);
}

static void override_camera(rt_camera *camera, const Arguments *arguments) {
    override_triple(camera->from, arguments->from);
    override_triple(camera->at, arguments->at);
    if (arguments->from.given || arguments->at.given) {
        // The scene's focus distance was for its own view, and straight down y cannot be up.
        camera->focus = 0;
        if (looks_along_y(camera) && camera->up[0] == 0 && camera->up[2] == 0)
            override_triple(camera->up, (Triple){true, {0, 0, -1}});
    }
    if (arguments->vfov.given)
        camera->ortho_height = 0;
    override_triple(camera->up, arguments->up);
    override_real(&camera->vfov, arguments->vfov);
    override_real(&camera->aperture, arguments->aperture);
    override_real(&camera->focus, arguments->focus);
}

static bool choose_settings(rt_settings *settings, const rt_scene *scene,
                            const Arguments *arguments, rt_error *error) {
    const rt_shot shot = {
        .width = (uint32_t)arguments->width.value,
        .height = (uint32_t)arguments->height.value,
        .ground = arguments->ground,
        .turntable = arguments->turntable.given,
    };
    *settings = rt_scene_compose(scene, &shot);
    settings->transparent = arguments->background.kind != BACKGROUND_SCENE;
    settings->passes = arguments->passes | (arguments->denoise ? RT_PASS_GUIDES : 0);
    if (arguments->camera.given &&
        !rt_scene_camera(scene, (uint32_t)arguments->camera.value, &settings->camera, error))
        return false;
    override_camera(&settings->camera, arguments);
    if (arguments->time.given || arguments->noise.given)
        settings->spp = RT_MAX_SPP;
    override_integer(&settings->spp, arguments->spp);
    override_integer(&settings->depth, arguments->depth);
    override_integer(&settings->seed, arguments->seed);
    if (arguments->integrator.given)
        settings->integrator = (rt_integrator)arguments->integrator.value;
    if (arguments->tonemap.given)
        settings->tonemap = (rt_tonemap)arguments->tonemap.value;
    return true;
}

static bool set_environment(rt_scene *scene, const Environment *environment, rt_error *error) {
    if (environment->file)
        return rt_scene_set_environment_file(scene, environment->file, error);
    if (!environment->color.given)
        return true;
    const double *color = environment->color.value;
    const float rgb[] = {(float)color[0], (float)color[1], (float)color[2]};
    return rt_scene_set_environment_color(scene, rgb, error);
}

bool subject_load(Subject *subject, const char *source, const Arguments *arguments,
                  rt_error *error) {
    *subject = (Subject){
        .source = source, .in_batch = arguments->operands.count > 1, .warnings = json_array()};
    const uint32_t threads = (uint32_t)arguments->threads.value;
    const rt_load_options load_options = {
        .asset_root = arguments->asset_root,
        .z_up = arguments->up_axis.value == UP_AXIS_Z,
        .strict = arguments->strict,
        .threads = threads,
    };
    const rt_build_options build_options = {
        .threads = threads,
        .no_light_sampling = arguments->no_light_sampling,
    };

    const Stopwatch watch = stopwatch_start();
    rt_scene *scene = rt_scene_load(source, &load_options, error);
    if (scene && set_environment(scene, &arguments->environment, error) &&
        choose_settings(&subject->settings, scene, arguments, error)) {
        for (size_t i = 0; rt_scene_warning(scene, i); i++)
            json_array_append_new(subject->warnings, json_text(rt_scene_warning(scene, i)));
        subject->load_ms = stopwatch_ms(watch);
        subject->world = rt_world_build(scene, &build_options, error);
        subject->build_ms = stopwatch_ms(watch) - subject->load_ms;
    }
    rt_scene_destroy(scene);
    return subject->world != NULL;
}

void subject_free(Subject *subject) {
    rt_world_destroy(subject->world);
    json_decref(subject->warnings);
}

static void show_warning(const Subject *subject, const char *text) {
    const Line line = line_about(subject->in_batch ? subject->source : "", text);
    warning("%s", line.text);
}

void subject_show_warnings(const Subject *subject) {
    for (size_t i = 0; i < json_array_size(subject->warnings); i++)
        show_warning(subject, json_string_value(json_array_get(subject->warnings, i)));
}

void subject_warn(Subject *subject, const char *text) {
    show_warning(subject, text);
    json_array_append_new(subject->warnings, json_text(text));
}
