// rt [SCENE...]: a command opens one device, each scene is built once, and a view is one picture.
// Scenes load ahead in the inbox and pictures are saved behind in the outbox, so that this thread
// only keeps the device busy.
#include <stdlib.h>

#include "commands.h"
#include "inbox.h"
#include "outbox.h"
#include "plan.h"
#include "signals.h"
#include "stage.h"

typedef struct {
    const Arguments *arguments;
    Stopwatch since_start, since_last_picture;
    rt_denoiser *denoiser;
    Opener opener;
    Outbox outbox;
    bool has_no_device;
} Job;

static Delivery start_delivery(const Job *job, const Subject *subject, uint32_t frame) {
    return (Delivery){.arguments = job->arguments,
                      .since_start = job->since_start,
                      .picture = {subject->source, frame}};
}

static void post(Job *job, Delivery *delivery) {
    delivery->making_ms = stopwatch_ms(job->since_last_picture);
    outbox_post(&job->outbox, delivery);
    job->since_last_picture = stopwatch_start();
}

static bool denoise(const Job *job, rt_image *image, Report *report, rt_error *error) {
    if (!job->denoiser || report->render.cancelled)
        return true;
    const Stopwatch watch = stopwatch_start();
    const bool denoised = rt_denoise(job->denoiser, image, error);
    report->denoise_ms = stopwatch_ms(watch);
    return denoised;
}

static bool render_view(Job *job, Stage *stage, uint32_t frame) {
    rt_settings settings = stage->subject->settings;
    settings.camera =
        rt_camera_orbit(&settings.camera, 360.0 * frame / plan_frames(job->arguments));
    Delivery delivery = start_delivery(job, stage->subject, frame);
    Path checkpoint;
    stage->plan = plan_for_picture(job->arguments, delivery.picture, &checkpoint);
    Report report;
    rt_error error;
    rt_image *image = stage_render(stage, &settings, &report, &error);
    signals_defer(true);
    const bool rendered = image && denoise(job, image, &report, &error);
    if (rendered) {
        delivery_set_image(&delivery, image, &report);
    } else {
        delivery_add_error(&delivery, &error);
        rt_image_destroy(image);
    }
    post(job, &delivery);
    signals_defer(false);
    return rendered;
}

static void render_scene(Job *job, Subject *subject) {
    Stage stage = {.arguments = job->arguments,
                   .subject = subject,
                   .opener = &job->opener,
                   .keep_so_far = true};
    for (uint32_t frame = 0; frame < plan_frames(job->arguments) && !signals_received(); frame++) {
        if (!render_view(job, &stage, frame))
            break;
        // The first view paid for these.
        job->opener.open_ms = subject->load_ms = subject->build_ms = stage.upload_ms = 0;
    }
    job->has_no_device = !job->opener.device;
    stage_free(&stage);
}

static void render_scenes(Job *job) {
    Inbox inbox = {.arguments = job->arguments, .sources = plan_sources(job->arguments)};
    for (Load *load; !signals_received() && !job->has_no_device && (load = inbox_take(&inbox));) {
        if (load->subject.world) {
            subject_show_warnings(&load->subject);
            render_scene(job, &load->subject);
        } else {
            Delivery delivery = start_delivery(job, &load->subject, 0);
            delivery_add_error(&delivery, &load->error);
            post(job, &delivery);
        }
        subject_free(&load->subject);
    }
    inbox_close(&inbox);
}

ExitCode run_render(const Arguments *arguments) {
    const Stopwatch start = stopwatch_start();
    Job job = {.arguments = arguments, .since_start = start, .since_last_picture = start};
    ExitCode code = plan_check(arguments);
    if (code != EXIT_DONE)
        return code;
    // Before a driver or a decoder can load a C++ runtime that is too old for it.
    if (arguments->denoise) {
        rt_error error;
        job.denoiser =
            rt_denoiser_open(getenv("RT_OIDN_LIBRARY"), (uint32_t)arguments->threads.value, &error);
        if (!job.denoiser)
            return failure("%s; name it in RT_OIDN_LIBRARY", error.message);
    }

    opener_start(&job.opener, (rt_backend)arguments->backend.value, arguments);
    outbox_open(&job.outbox);
    render_scenes(&job);
    code = outbox_close(&job.outbox);
    opener_close(&job.opener);
    rt_denoiser_destroy(job.denoiser);
    return code;
}
