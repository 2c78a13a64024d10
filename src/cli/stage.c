#include "stage.h"

#include "progress.h"
#include "stopwatch.h"

static rt_image *try_render(Stage *stage, const rt_settings *settings, Report *report,
                            rt_error *error) {
    rt_device *device = opener_wait(stage->opener, error);
    if (!device)
        return NULL;
    if (!stage->renderer) {
        if (rt_device_warning(device))
            subject_warn(stage->subject, rt_device_warning(device));
        const Stopwatch watch = stopwatch_start();
        stage->renderer = rt_renderer_create(device, stage->subject->world, error);
        if (!stage->renderer)
            return NULL;
        stage->upload_ms = stopwatch_ms(watch);
    }
    *report = (Report){
        .subject = stage->subject,
        .settings = settings,
        .device = rt_device_describe(device),
        .startup_ms = stage->opener->open_ms,
        .upload_ms = stage->upload_ms,
    };
    Progress progress = {
        .device_name = report->device->name,
        .quiet = stage->arguments->quiet,
        .keep_so_far = stage->keep_so_far,
    };
    const rt_callbacks callbacks = progress_callbacks(&progress);
    rt_image *image = rt_render_with_plan(stage->renderer, settings, &stage->plan, &callbacks,
                                          &report->render, error);
    progress_erase();
    return image;
}

static bool cpu_may_take_over(const Opener *opener, const rt_error *error) {
    return error->status == RT_ERROR_MEMORY && opener->options.backend == RT_BACKEND_AUTO &&
           opener->device && rt_device_describe(opener->device)->backend == RT_BACKEND_VULKAN;
}

rt_image *stage_render(Stage *stage, const rt_settings *settings, Report *report, rt_error *error) {
    rt_image *image = try_render(stage, settings, report, error);
    if (image || !cpu_may_take_over(stage->opener, error))
        return image;

    const Line reason = line_format("%s; rendering on the CPU instead", error->message);
    subject_warn(stage->subject, reason.text);
    rt_renderer_destroy(stage->renderer);
    stage->renderer = NULL;
    stage->opener = &stage->cpu;
    opener_start(stage->opener, RT_BACKEND_CPU, stage->arguments);
    return try_render(stage, settings, report, error);
}

void stage_free(Stage *stage) {
    rt_renderer_destroy(stage->renderer);
    opener_close(&stage->cpu);
}
