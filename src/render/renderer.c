// Drives a back end through the batches of one view.
#include "base/clock.h"
#include "base/parallel.h"
#include "cpu/tracer.h"
#include "image/image.h"
#include "pack/view.h"
#include "render/device.h"
#include "render/schedule.h"
#include "vulkan/tracer.h"

enum { TILES_PER_TASK = 2048 };

struct rt_renderer {
    const rt_device *device;
    const rt_world *world;
    Tracer *tracer;
};

// One render in progress. The film's sums become the image's pixels.
typedef struct {
    rt_renderer *renderer;
    rt_callbacks callbacks;
    Schedule schedule;
    Film film;
    _Atomic bool truncated;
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

static bool run_batches(Render *render, rt_error *error) {
    Tracer *tracer = render->renderer->tracer;
    Schedule *schedule = &render->schedule;
    const rt_callbacks *callbacks = &render->callbacks;
    while (schedule->items_done < schedule->item_count) {
        render->report.cancelled =
            callbacks->should_cancel && callbacks->should_cancel(callbacks->user);
        if (render->report.cancelled)
            break;

        const Batch batch = schedule_next(schedule);
        const double start = clock_ms();
        double device_ms;
        if (!tracer->add(tracer, &batch, &device_ms, error))
            return false;
        schedule_record(schedule, &batch, device_ms > 0 ? device_ms : clock_ms() - start);
        render->report.device_ms += device_ms;
        render->report.longest_submit_ms = fmax(render->report.longest_submit_ms, device_ms);
        if (callbacks->progress)
            callbacks->progress(callbacks->user,
                                (double)schedule->items_done / (double)schedule->item_count);
    }
    return tracer->fetch(tracer, error);
}

static void develop_tiles(void *context, size_t begin, size_t end) {
    Render *render = context;
    const Batch shape = render->schedule.shape;
    for (uint32_t turn = (uint32_t)begin; turn < end; turn++) {
        const uvec2 corner = item_corner(shape, turn);
        const float samples = (float)max(schedule_samples_done(&render->schedule, turn), 1u);
        for (uint32_t y = corner[1]; y < min(corner[1] + TILE_SIDE, shape.height); y++)
            for (uint32_t x = corner[0]; x < min(corner[0] + TILE_SIDE, shape.width); x++) {
                vec4 *pixel = &render->film.sums[(size_t)y * shape.width + x];
                if ((*pixel)[0] < -1)
                    render->truncated = true;
                *pixel = xyz(*pixel) / samples + vec4(0, 0, 0, 1);
            }
    }
}

// Turns the film's sums into means.
static bool develop(Render *render, rt_error *error) {
    const uint32_t tiles = batch_tiles(render->schedule.shape);
    parallel_ranges(render->renderer->device->info.threads, tiles, TILES_PER_TASK, develop_tiles,
                    render);
    render->report.spp = schedule_samples_done(&render->schedule, tiles - 1);
    return !render->truncated ||
           fail(error, RT_ERROR_DEVICE,
                "%s cut a long path short: use the CPU back end, a newer driver or a lower depth",
                render->renderer->device->info.name);
}

static bool expose(Render *render, const View *view, uint32_t features, rt_error *error) {
    Tracer *tracer = render->renderer->tracer;
    const double start = clock_ms();
    if (!tracer->begin(tracer, view, features, render->film, error))
        return false;
    const double prepared = clock_ms();
    const bool exposed = run_batches(render, error) && develop(render, error);
    render->report.prepare_ms = prepared - start;
    render->report.render_ms = clock_ms() - prepared;
    return exposed;
}

rt_image *rt_render(rt_renderer *renderer, const rt_settings *settings,
                    const rt_callbacks *callbacks, rt_render_report *report, rt_error *error) {
    View view;
    uint32_t features;
    if (!pack_view(renderer->world, settings, &view, &features, error))
        return NULL;
    rt_image *image = image_create(view.width, view.height, error);
    if (!image)
        return NULL;

    // Every sample of the gradient is the same, and averaging them would only round it.
    const uint32_t spp = settings->integrator == RT_INTEGRATOR_GRADIENT ? 1 : settings->spp;
    Render render = {
        .renderer = renderer,
        .callbacks = callbacks ? *callbacks : (rt_callbacks){0},
        .schedule = schedule_create(renderer->tracer, &view, 0, spp),
        .film = {(vec3 *)image->rgba, ALLOCATE(vec3, (size_t)view.width * view.height, error)},
    };
    const bool rendered = render.film.carries && expose(&render, &view, features, error);
    free(render.film.carries);
    if (report)
        *report = render.report;
    if (rendered)
        return image;
    rt_image_destroy(image);
    return NULL;
}
