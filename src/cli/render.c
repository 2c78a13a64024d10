// rt [SCENE]: a command opens one device, a scene is built once, and a view is one picture.
#include <string.h>
#include <strings.h>

#include "commands.h"
#include "options.h"
#include "outputs.h"
#include "signals.h"
#include "stage.h"
#include "stopwatch.h"

typedef struct {
    const char *source;
    Words outputs;
    Stopwatch watch;
} Job;

static bool is_ppm(const char *path) {
    const char *dot = strrchr(path, '.');
    return strcmp(path, "-") == 0 || (dot && strcasecmp(dot, ".ppm") == 0);
}

static ExitCode check_outputs(const Words *outputs, const Arguments *arguments) {
    bool any_ppm = false;
    for (size_t i = 0; i < outputs->count; i++) {
        const ExitCode code = output_verify(outputs->items[i], arguments);
        if (code != EXIT_DONE)
            return code;
        any_ppm |= is_ppm(outputs->items[i]);
    }
    return arguments->ascii && !any_ppm ? usage_error("--ascii needs a .ppm output, or '-o -'")
                                        : EXIT_DONE;
}

// Adds each path that it wrote to `saved`. One failure does not cost the other outputs.
static ExitCode save_outputs(const rt_image *image, const Words *outputs, const Report *report,
                             const Arguments *arguments, json_t *saved) {
    const rt_save_options options = {
        .tonemap = report->settings->tonemap,
        .exposure = (float)arguments->exposure.value,
        .ascii = arguments->ascii,
        .threads = (uint32_t)arguments->threads.value,
    };
    ExitCode code = EXIT_DONE;
    for (size_t i = 0; i < outputs->count; i++) {
        const char *path = outputs->items[i];
        Path partial;
        if (report->render.cancelled) {
            partial = output_partial(path);
            path = partial.text;
        }
        rt_error error;
        if (rt_image_save(image, path, &options, &error))
            json_array_append_new(saved, json_text(path));
        else
            code = library_error(&error);
    }
    return code;
}

static void announce(const Report *report, const json_t *saved, double total_ms, bool quiet) {
    const rt_settings *settings = report->settings;
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const char *path = json_string_value(json_array_get(saved, i));
        if (strcmp(path, "-") == 0)
            path = "standard output";
        if (report->render.cancelled)
            failure("interrupted at %u of %u spp; the picture so far is in %s", report->render.spp,
                    settings->spp, path);
        else if (!quiet)
            note("%s: %ux%u, %u spp, %.2f s on %s (%s)", path, settings->width, settings->height,
                 report->render.spp, total_ms / 1e3, report->device->name,
                 backend_names[report->device->backend]);
    }
}

static json_t *view_json(const Report *report, json_t *saved, double write_ms, double total_ms) {
    json_t *object = report_json(report);
    json_t *times = json_incref(json_object_get(object, "time_ms"));
    json_set(&times, "write", json_rounded(write_ms));
    json_set(&times, "total", json_rounded(total_ms));
    json_set(&object, "time_ms", times);
    json_set(&object, "tonemap", json_text(tonemap_names[report->settings->tonemap]));
    json_set(&object, "interrupted", json_boolean(report->render.cancelled));
    json_set(&object, "outputs", json_incref(saved));
    return object;
}

// Saves a view and tells the user.
static ExitCode deliver(const rt_image *image, const Report *report, const Job *job,
                        const Arguments *arguments) {
    json_t *saved = json_array();
    const Stopwatch watch = stopwatch_start();
    ExitCode code = save_outputs(image, &job->outputs, report, arguments, saved);
    const double write_ms = stopwatch_ms(watch), total_ms = stopwatch_ms(job->watch);
    announce(report, saved, total_ms, arguments->quiet);
    if (code == EXIT_DONE && arguments->json)
        code = print_json(view_json(report, saved, write_ms, total_ms));
    json_decref(saved);
    return code;
}

static ExitCode render_view(Stage *stage, const rt_settings *settings, const Job *job) {
    Report report;
    rt_error error;
    rt_image *image = stage_render(stage, settings, &report, &error);
    signals_defer(true);
    const ExitCode code =
        image ? deliver(image, &report, job, stage->arguments) : library_error(&error);
    signals_defer(false);
    rt_image_destroy(image);
    return code;
}

static ExitCode render_scene(const Job *job, Opener *opener, const Arguments *arguments) {
    Subject subject;
    Stage stage = {
        .arguments = arguments, .subject = &subject, .opener = opener, .keep_so_far = true};
    rt_error error;
    const ExitCode code = subject_load(&subject, job->source, arguments, &error)
                              ? render_view(&stage, &subject.settings, job)
                              : library_error(&error);
    stage_free(&stage);
    subject_free(&subject);
    return code;
}

ExitCode run_render(const Arguments *arguments) {
    Job job = {
        .source = arguments->operands.count ? arguments->operands.items[0] : DEFAULT_SCENE,
        .outputs = arguments->outputs,
        .watch = stopwatch_start(),
    };
    const Path default_output = output_default(job.source);
    const char *only_default[] = {default_output.text};
    if (job.outputs.count == 0)
        job.outputs = (Words){only_default, 1};
    ExitCode code = check_outputs(&job.outputs, arguments);
    if (code != EXIT_DONE)
        return code;

    Opener opener;
    opener_start(&opener, (rt_backend)arguments->backend.value, arguments);
    code = render_scene(&job, &opener, arguments);
    opener_close(&opener);
    return code;
}
