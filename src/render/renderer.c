// Drives a back end through a render: rounds, in which each film gets turns, made of batches.
#include "render/renderer.h"

#include "base/clock.h"
#include "cpu/tracer.h"
#include "image/tonemap.h"
#include "pack/view.h"
#include "render/budget.h"
#include "render/checkpoint.h"
#include "render/develop.h"
#include "render/device.h"
#include "vulkan/tracer.h"

enum {
    // A film's turn is long beside the time that changing films takes.
    LEAST_TURN_MS = 500,
    PIXELS_PER_TURN_MS = 2000,
    LEAST_SKETCHED_SAMPLES = 1 << 24, // Fewer are over before anyone could cancel.
};

// One render in progress.
typedef struct {
    Tracer *tracer;
    uint32_t threads;
    bool on_cpu;
    rt_plan plan;
    rt_callbacks callbacks;
    View view;
    uint32_t features;
    Reel reel;
    const Exposure *loaded; // The one that the back end has.
    bool unfetched;         // The host's copy of it is behind.
    bool unsaved;           // So is the checkpoint.
    double clock_zero_ms;   // When the reel's seconds would have been 0.
    double save_due_ms;
    uint32_t noise_spp; // At the report's estimate.
    rt_render_report report;
} Render;

rt_renderer *rt_renderer_create(rt_device *device, const rt_world *world, rt_error *error) {
    rt_renderer *renderer = ALLOCATE(rt_renderer, 1, error);
    if (!renderer)
        return NULL;
    *renderer = (rt_renderer){device, world,
                              device->gpu ? gpu_tracer_create(&device->workspace, world, error)
                                          : cpu_tracer_create(world, device->info.threads, error)};
    if (renderer->tracer)
        return renderer;
    free(renderer);
    return NULL;
}

void rt_renderer_destroy(rt_renderer *renderer) {
    if (renderer)
        renderer->tracer->destroy(renderer->tracer);
    free(renderer);
}

static bool fetch(Render *render, rt_error *error) {
    if (!render->unfetched)
        return true;
    render->unfetched = false;
    return render->tracer->fetch(render->tracer, !exposure_is_full(render->loaded), error);
}

static bool load(Render *render, const Exposure *exposure, rt_error *error) {
    if (render->loaded == exposure)
        return true;
    if (!fetch(render, error))
        return false;
    render->loaded = exposure;
    View view = render->view;
    view.integrator = exposure->integrator;
    view.seed = exposure->seed;
    const uint32_t features =
        integrator_features(view.integrator, render->features, &render->reel.recipe.settings);

    Tracer *tracer = render->tracer;
    const double start = clock_ms();
    if (!tracer->begin(tracer, &view, features, exposure->film, error))
        return false;
    const double prepare_ms = clock_ms() - start;
    render->report.prepare_ms += prepare_ms;
    render->clock_zero_ms += prepare_ms;
    return exposure_samples(exposure, 0) == 0 || tracer->restore(tracer, error);
}

static void read_clock(Render *render) {
    render->reel.seconds = (clock_ms() - render->clock_zero_ms) / 1e3;
}

static void plan_next_save(Render *render, double save_ms) {
    render->save_due_ms =
        clock_ms() + checkpoint_interval_ms(&render->plan, render->reel.seconds * 1e3, save_ms);
}

static bool save(Render *render, rt_error *error) {
    if (!render->plan.checkpoint || !render->unsaved)
        return true;
    const double start = clock_ms();
    if (!fetch(render, error) ||
        !checkpoint_save(render->plan.checkpoint, &render->reel, render->threads, error))
        return false;
    render->unsaved = false;
    plan_next_save(render, clock_ms() - start);
    return true;
}

static void count_submission(Render *render, double device_ms) {
    render->report.device_ms += device_ms;
    render->report.longest_submit_ms = fmax(render->report.longest_submit_ms, device_ms);
}

// The last block of a checkpoint from another device may be too long for this one, and then goes
// in slices. Any other batch is one slice.
static bool add_batch(Render *render, const Batch *batch, double *total_ms, rt_error *error) {
    Tracer *tracer = render->tracer;
    Batch slice = *batch;
    const uint32_t end = min(batch->first_sample + batch->block_samples, batch->end_sample);
    if (end == batch->end_sample)
        slice.block_samples = min(batch->block_samples, tracer->most_block_samples);
    for (*total_ms = 0; slice.first_sample < end; slice.first_sample += slice.block_samples) {
        const double start = clock_ms();
        double device_ms;
        if (!tracer->add(tracer, &slice, &device_ms, error))
            return false;
        *total_ms += device_ms > 0 ? device_ms : clock_ms() - start;
        count_submission(render, device_ms);
    }
    return true;
}

static bool find_pace(Render *render, Schedule *schedule, rt_error *error) {
    if (!render->tracer->rehearse || !schedule_wants_rehearsal(schedule))
        return true;
    const Batch batch = schedule_rehearsal(schedule);
    double device_ms;
    if (!render->tracer->rehearse(render->tracer, &batch, &device_ms, error))
        return false;
    count_submission(render, device_ms);
    schedule_pace(schedule, &batch, device_ms);
    return true;
}

static bool run_batch(Render *render, Exposure *exposure, rt_error *error) {
    Schedule *schedule = &exposure->schedule;
    if (!find_pace(render, schedule, error))
        return false;
    const Batch batch = schedule_next(schedule);
    double milliseconds;
    if (!add_batch(render, &batch, &milliseconds, error))
        return false;
    schedule_record(schedule, &batch, milliseconds);
    render->unfetched = render->unsaved = true;

    read_clock(render);
    const rt_plan *plan = &render->plan;
    if (plan->seconds > 0 && render->reel.seconds > plan->seconds)
        schedule_shorten(schedule);
    if (render->callbacks.progress)
        render->callbacks.progress(
            render->callbacks.user,
            budget_progress(plan, &render->reel, render->report.noise, render->noise_spp));
    return clock_ms() < render->save_due_ms || save(render, error);
}

static bool is_cancelled(Render *render) {
    const rt_callbacks *callbacks = &render->callbacks;
    if (!render->report.cancelled && callbacks->should_cancel)
        render->report.cancelled = callbacks->should_cancel(callbacks->user);
    return render->report.cancelled;
}

// Films take turns, so that all have samples if the render is cancelled.
static bool run_turn(Render *render, Exposure *exposure, rt_error *error) {
    if (!load(render, exposure, error))
        return false;
    const double end_ms =
        clock_ms() + LEAST_TURN_MS + (double)reel_pixel_count(&render->reel) / PIXELS_PER_TURN_MS;
    while (!schedule_is_done(&exposure->schedule) && clock_ms() < end_ms && !is_cancelled(render))
        if (!run_batch(render, exposure, error))
            return false;
    return true;
}

static bool is_round_done(const Reel *reel) {
    FOR_EACH_EXPOSURE (const Exposure *, exposure, reel)
        if (!schedule_is_done(&exposure->schedule))
            return false;
    return true;
}

// A CPU takes seconds over the first block of a large picture. Giving every pixel one sample first
// costs next to nothing, and a cancelled render then has no holes.
static bool needs_sketch(const Render *render, const Exposure *exposure) {
    const size_t samples = exposure->end_sample - exposure->first_sample;
    return render->on_cpu && exposure_spp(exposure) == 0 &&
           reel_pixel_count(&render->reel) * samples >= LEAST_SKETCHED_SAMPLES;
}

// Leaves the round done if the render is.
static bool start_round(Render *render, rt_error *error) {
    Reel *reel = &render->reel;
    if (reel->recipe.measures_noise) {
        if (!fetch(render, error))
            return false;
        render->report.noise = budget_noise(reel);
        render->noise_spp = reel_spp(reel);
    }
    const uint32_t round_end = budget_round_end(&render->plan, reel, render->report.noise);
    FOR_EACH_EXPOSURE (Exposure *, exposure, reel) {
        const uint32_t first = exposure->schedule.shape.end_sample;
        const uint32_t end =
            needs_sketch(render, exposure) ? first + 1 : min(round_end, exposure->end_sample);
        if (first < end)
            exposure->schedule = schedule_create(render->tracer, &render->view, first, end);
    }
    return true;
}

static bool run_rounds(Render *render, rt_error *error) {
    Reel *reel = &render->reel;
    while (!render->report.cancelled) {
        if (is_round_done(reel) && !start_round(render, error))
            return false;
        render->unsaved |= is_round_done(reel) && !reel->finished;
        reel->finished = is_round_done(reel);
        if (reel->finished)
            break;
        FOR_EACH_EXPOSURE (Exposure *, exposure, reel)
            if (!schedule_is_done(&exposure->schedule) && !render->report.cancelled &&
                !run_turn(render, exposure, error))
                return false;
    }
    return fetch(render, error) && save(render, error);
}

static bool resume(Render *render, rt_error *error) {
    Reel *reel = &render->reel;
    if (!checkpoint_load(render->plan.checkpoint, reel, render->threads, error))
        return false;
    FOR_EACH_EXPOSURE (Exposure *, exposure, reel)
        schedule_resume(&exposure->schedule, render->tracer, &render->view);
    render->report.resumed_spp = reel_mean_spp(reel);
    return true;
}

static rt_image *expose(Render *render, rt_error *error) {
    Reel *reel = &render->reel;
    if (!reel_allocate(reel, error) || (render->plan.checkpoint && !resume(render, error)))
        return NULL;
    const double start = clock_ms();
    render->clock_zero_ms = start - reel->seconds * 1e3;
    render->save_due_ms = start + checkpoint_interval_ms(&render->plan, 0, 0);
    const Keep keep = reel->recipe.shard_count ? KEEP_SUMS : KEEP_PICTURE;
    rt_image *image =
        run_rounds(render, error) ? develop_last(reel, keep, render->threads, error) : NULL;
    render->report.spp = reel_spp(reel);
    render->report.render_ms = clock_ms() - start - render->report.prepare_ms;
    return image;
}

static bool is_amount(double number) {
    return number >= 0 && isfinite(number);
}

static bool check_plan(const rt_plan *plan, const rt_settings *settings, rt_error *error) {
    if (!is_amount(plan->seconds) || !is_amount(plan->noise) ||
        !is_amount(plan->checkpoint_seconds))
        return fail(error, RT_ERROR_ARGUMENT, "a time or noise is negative or not finite");
    if (plan->shard >= max(plan->shard_count, 1u))
        return fail(error, RT_ERROR_ARGUMENT, "there is no shard %u/%u: they count from 0",
                    plan->shard, plan->shard_count);
    if (plan->shard_count > settings->spp)
        return fail(error, RT_ERROR_ARGUMENT, "%u samples per pixel are too few for %u shards",
                    settings->spp, plan->shard_count);
    if (plan->shard_count && (plan->seconds > 0 || plan->noise > 0))
        return fail(error, RT_ERROR_ARGUMENT, "a shard cannot have a time or noise budget");
    return true;
}

rt_image *rt_render_with_plan(rt_renderer *renderer, const rt_settings *settings,
                              const rt_plan *plan, const rt_callbacks *callbacks,
                              rt_render_report *report, rt_error *error) {
    Render render = {
        .tracer = renderer->tracer,
        .threads = renderer->device->info.threads,
        .on_cpu = !renderer->device->gpu,
        .plan = *plan,
        .callbacks = callbacks ? *callbacks : (rt_callbacks){0},
    };
    if (!pack_view(renderer->world, settings, &render.view, &render.features, error) ||
        !check_plan(plan, settings, error) || !tonemap_check(settings->tonemap, error))
        return NULL;
    const Recipe recipe = {renderer->world->source, *settings, plan->noise > 0, plan->shard,
                           plan->shard_count};
    render.reel = reel_create(&recipe);
    rt_image *image = expose(&render, error);
    reel_free(&render.reel);
    if (report)
        *report = render.report;
    return image;
}

rt_image *rt_render(rt_renderer *renderer, const rt_settings *settings,
                    const rt_callbacks *callbacks, rt_render_report *report, rt_error *error) {
    return rt_render_with_plan(renderer, settings, &(rt_plan){0}, callbacks, report, error);
}
