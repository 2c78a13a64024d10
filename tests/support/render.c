#include "support/render.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "image/image.h"
#include "support/devices.h"

int run_tests_on_both(const struct CMUnitTest *tests, size_t count) {
    print_message("On the CPU\n");
    const int failed =
        _cmocka_run_group_tests("cpu", tests, count, set_up_cpu_device, tear_down_device);
    print_message("On Vulkan\n");
    return failed +
           _cmocka_run_group_tests("vulkan", tests, count, set_up_vulkan_device, tear_down_device);
}

const char *source_path(const char *name) {
    static char path[PATH_MAX];
    const char *root = getenv("RT_SOURCE_DIR");
    assert_true(snprintf(path, sizeof path, "%s/%s", root ? root : SOURCE_DIR, name) < PATH_MAX);
    return path;
}

rt_scene *load_scene(const char *source) {
    rt_error error;
    rt_scene *scene = rt_scene_load(source, NULL, &error);
    assert_ok(scene, error);
    return scene;
}

rt_settings shot_settings(const rt_scene *scene, Shot shot) {
    rt_settings settings = rt_scene_settings(scene, shot.width, shot.height);
    settings.spp = shot.spp ? shot.spp : settings.spp;
    settings.depth = shot.depth ? shot.depth : settings.depth;
    settings.seed = shot.seed;
    return settings;
}

rt_world *build_world(rt_scene *scene, bool no_light_sampling) {
    rt_error error;
    rt_world *world =
        rt_world_build(scene, &(rt_build_options){.no_light_sampling = no_light_sampling}, &error);
    rt_scene_destroy(scene);
    assert_ok(world, error);
    return world;
}

rt_image *render_world(rt_device *device, const rt_world *world, const rt_settings *settings) {
    rt_error error;
    rt_renderer *renderer = rt_renderer_create(device, world, &error);
    assert_ok(renderer, error);
    rt_image *image = rt_render(renderer, settings, NULL, NULL, &error);
    rt_renderer_destroy(renderer);
    assert_ok(image, error);
    for (size_t i = 0; i < 4 * image_pixel_count(image); i++)
        if (!(isfinite(image->rgba[i]) && image->rgba[i] >= 0))
            fail_msg("pixel %zu holds %g", i / 4, image->rgba[i]);
    return image;
}

rt_image *render_scene(rt_device *device, rt_scene *scene, Shot shot) {
    const rt_settings settings = shot_settings(scene, shot);
    rt_world *world = build_world(scene, shot.no_light_sampling);
    rt_image *image = render_world(device, world, &settings);
    rt_world_destroy(world);
    return image;
}

Color render_mean(rt_device *device, rt_scene *scene, Shot shot) {
    rt_image *image = render_scene(device, scene, shot);
    const Color mean = mean_color(image);
    rt_image_destroy(image);
    return mean;
}

Color pixel_color(const rt_image *image, uint32_t x, uint32_t y) {
    const float *pixel = image_row(image, y) + (size_t)4 * x;
    return rgb(pixel[0], pixel[1], pixel[2]);
}

Color mean_color(const rt_image *image) {
    const size_t count = image_pixel_count(image);
    Color mean = grey(0);
    for (size_t pixel = 0; pixel < count; pixel++)
        for (size_t c = 0; c < 3; c++)
            mean.rgb[c] += image->rgba[4 * pixel + c] / (double)count;
    return mean;
}

void check_color(const char *file, int line, Color actual, Color expected, double share) {
    const double *found = actual.rgb, *wanted = expected.rgb;
    const double tolerance = share * fmax(wanted[0], fmax(wanted[1], wanted[2]));
    for (size_t c = 0; c < 3; c++)
        if (!(fabs(found[c] - wanted[c]) <= tolerance))
            fail_at(file, line, "the colour is (%.7g, %.7g, %.7g), not (%.7g, %.7g, %.7g) +- %.2g",
                    found[0], found[1], found[2], wanted[0], wanted[1], wanted[2], tolerance);
}
