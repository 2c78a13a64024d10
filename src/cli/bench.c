// rt bench: the same scene on the CPU and on a Vulkan device.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "agreement.h"
#include "commands.h"
#include "options.h"
#include "plan.h"
#include "stage.h"

enum { CPU, GPU, MOST_DEVICES };
enum { MOST_RUNS = 5, REPEAT_BUDGET_MS = 1000 };

typedef struct {
    size_t count; // 1 where there is no Vulkan.
    Report reports[MOST_DEVICES];
    rt_image *images[MOST_DEVICES];
    double disagreement;
} Results;

static int by_render_time(const void *a, const void *b) {
    const double first = ((const rt_render_report *)a)->render_ms;
    const double second = ((const rt_render_report *)b)->render_ms;
    return (first > second) - (first < second);
}

// A warm-up at one sample pays for compiling; then short renders are repeated for their median.
static rt_image *measure(Stage *stage, Report *report, rt_error *error) {
    const rt_settings *settings = &stage->subject->settings;
    rt_settings warm_up = *settings;
    warm_up.spp = 1;
    rt_image *image = stage_render(stage, &warm_up, report, error);
    if (!image)
        return NULL;
    const double cold_prepare_ms = report->render.prepare_ms;

    rt_render_report runs[MOST_RUNS];
    size_t count = 0;
    for (double spent_ms = 0; count < MOST_RUNS && spent_ms < REPEAT_BUDGET_MS; count++) {
        rt_image_destroy(image);
        image = stage_render(stage, settings, report, error);
        if (!image)
            return NULL;
        runs[count] = report->render;
        spent_ms += report->render.render_ms;
    }
    qsort(runs, count, sizeof *runs, by_render_time);
    report->render = runs[count / 2];
    report->render.prepare_ms = cold_prepare_ms;
    return image;
}

static bool agree(const Results *results) {
    return results->disagreement <= 1;
}

static double speedup(const Results *results) {
    return results->reports[CPU].render.render_ms / results->reports[GPU].render.render_ms;
}

static void print_cell(double value) {
    if (isnan(value))
        printf(" %12s", "-");
    else
        printf(" %12.2f", value);
}

static void print_table(const Results *results) {
    const Report *reports = results->reports;
    const rt_settings *settings = reports->settings;
    const Line scene = line_format("%s", reports->subject->source);
    printf("%s: %ux%u, %u spp\n", scene.text, settings->width, settings->height, settings->spp);
    for (size_t i = 0; i < results->count; i++)
        printf("  %-10s %s\n", backend_names[reports[i].device->backend], reports[i].device->name);

    printf("\n  %-10s", "ms");
    for (size_t i = 0; i < results->count; i++)
        printf(" %12s", backend_names[reports[i].device->backend]);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        printf("\n  %-10s", phase_names[phase]);
        for (size_t i = 0; i < results->count; i++)
            print_cell(report_phase_ms(&reports[i], phase));
    }
    printf("\n  %-10s", "Msamples/s");
    for (size_t i = 0; i < results->count; i++)
        print_cell(report_megasamples_per_second(&reports[i]));
    printf("\n\n");
    if (results->count == MOST_DEVICES)
        printf("  Vulkan renders at %.2f times the CPU's speed. The pictures %s.\n\n",
               speedup(results), agree(results) ? "agree" : "DIFFER");
}

static ExitCode print_results(const Results *results, bool as_json) {
    if (!as_json) {
        print_table(results);
        return flush_stdout();
    }
    ExitCode code = EXIT_DONE;
    for (size_t i = 0; i < results->count && code == EXIT_DONE; i++) {
        json_t *object = report_json(&results->reports[i]);
        if (results->count == MOST_DEVICES) {
            json_set(&object, "agree", json_boolean(agree(results)));
            json_set(&object, "disagreement", json_rounded(results->disagreement));
        }
        code = print_json(object);
    }
    return code;
}

static bool measure_all(Results *results, Subject *subject, Opener *openers,
                        const Arguments *arguments, rt_error *error) {
    for (size_t i = 0; i < results->count; i++) {
        Stage stage = {.arguments = arguments, .subject = subject, .opener = &openers[i]};
        results->images[i] = measure(&stage, &results->reports[i], error);
        stage_free(&stage);
        if (!results->images[i])
            return false;
    }
    if (results->count == MOST_DEVICES)
        results->disagreement = disagreement(results->images[CPU], results->images[GPU]);
    return true;
}

static ExitCode bench_scene(const char *source, Opener *openers, const Arguments *arguments) {
    Subject subject;
    Results results = {.count = openers[GPU].device ? MOST_DEVICES : 1};
    rt_error error;
    const bool loaded = subject_load(&subject, source, arguments, &error);
    subject_show_warnings(&subject);
    const bool measured = loaded && measure_all(&results, &subject, openers, arguments, &error);
    ExitCode code = measured ? print_results(&results, arguments->json) : library_error(&error);
    if (code == EXIT_DONE && !agree(&results))
        code = failure("%s: the pictures differ by %.1f times what noise explains", source,
                       results.disagreement);
    rt_image_destroy(results.images[CPU]);
    rt_image_destroy(results.images[GPU]);
    subject_free(&subject);
    return code;
}

ExitCode run_bench(const Arguments *arguments) {
    const rt_backend backend = (rt_backend)arguments->backend.value;
    Opener openers[MOST_DEVICES] = {0};
    opener_start(&openers[CPU], RT_BACKEND_CPU, arguments);
    if (backend != RT_BACKEND_CPU)
        opener_start(&openers[GPU], RT_BACKEND_VULKAN, arguments);

    const Words scenes = plan_sources(arguments);
    ExitCode code = EXIT_DONE;
    rt_error error;
    const bool has_gpu = opener_wait(&openers[GPU], &error) != NULL;
    if (!has_gpu &&
        (backend == RT_BACKEND_VULKAN || (backend == RT_BACKEND_AUTO && arguments->device))) {
        code = library_error(&error);
    } else {
        if (!has_gpu && backend == RT_BACKEND_AUTO)
            warning("%s; timing the CPU alone", error.message);
        for (size_t i = 0; i < scenes.count; i++) {
            const ExitCode scene_code = bench_scene(scenes.items[i], openers, arguments);
            code = code == EXIT_DONE ? scene_code : code;
        }
    }
    opener_close(&openers[CPU]);
    opener_close(&openers[GPU]);
    return code;
}
