#include "cpu/tracer.h"

#include "base/parallel.h"
#include "cpu/kernel.h"

enum { ITEMS_PER_THREAD = 1024, TILES_PER_TASK = 256 };

typedef struct {
    Tracer tracer;
    uint32_t threads;
    TraceItem *trace_item;
    KernelInputs inputs;
    Film film;
    const Batch *batch;
    vec3 *framebuffer;
} CpuTracer;

static TraceItem *fastest_kernel(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw"))
        return trace_item_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        return trace_item_avx2;
#endif
    return trace_item_portable;
}

static bool cpu_begin(Tracer *tracer, const View *view, uint32_t features, Film film,
                      rt_error *error) {
    (void)error;
    CpuTracer *cpu = (CpuTracer *)tracer;
    cpu->inputs.view = *view;
    cpu->inputs.world.features = features;
    cpu->film = film;
    return true;
}

static void trace_one(void *context, size_t item) {
    const CpuTracer *cpu = context;
    cpu->trace_item(&cpu->inputs, cpu->batch, (uint32_t)item,
                    cpu->framebuffer + item * TILE_PIXELS);
}

static void add_item(const CpuTracer *cpu, uint32_t item) {
    const Batch *batch = cpu->batch;
    const uvec2 corner = item_corner(*batch, item);
    const vec3 *block = cpu->framebuffer + (size_t)item * TILE_PIXELS;
    for (uint32_t y = 0; y < min(batch->height - corner[1], TILE_SIDE); y++)
        for (uint32_t x = 0; x < min(batch->width - corner[0], TILE_SIDE); x++) {
            const size_t at = (size_t)(corner[1] + y) * batch->width + corner[0] + x;
            const FilmPixel pixel = film_add((FilmPixel){cpu->film.sums[at], cpu->film.carries[at]},
                                             block[y * TILE_SIDE + x]);
            cpu->film.sums[at] = pixel.sum;
            cpu->film.carries[at] = pixel.carry;
        }
}

static void add_tiles(void *context, size_t begin, size_t end) {
    const CpuTracer *cpu = context;
    const uint32_t tiles = batch_tiles(*cpu->batch);
    for (uint32_t first = (uint32_t)begin; first < end; first++)
        for (uint32_t item = first; item < cpu->batch->item_count; item += tiles)
            add_item(cpu, item);
}

static bool cpu_add(Tracer *tracer, const Batch *batch, double *device_ms, rt_error *error) {
    (void)error;
    CpuTracer *cpu = (CpuTracer *)tracer;
    cpu->batch = batch;
    parallel_for(cpu->threads, batch->item_count, trace_one, cpu);
    parallel_ranges(cpu->threads, min(batch->item_count, batch_tiles(*batch)), TILES_PER_TASK,
                    add_tiles, cpu);
    *device_ms = 0;
    return true;
}

// The work is done in the host's film, so there is nothing to copy either way.
static bool cpu_restore(Tracer *tracer, rt_error *error) {
    (void)tracer, (void)error;
    return true;
}

static bool cpu_fetch(Tracer *tracer, bool with_carries, rt_error *error) {
    (void)tracer, (void)with_carries, (void)error;
    return true;
}

static void cpu_destroy(Tracer *tracer) {
    free(((CpuTracer *)tracer)->framebuffer);
    free(tracer);
}

Tracer *cpu_tracer_create(const rt_world *world, uint32_t threads, rt_error *error) {
    CpuTracer *cpu = ALLOCATE(CpuTracer, 1, error);
    if (!cpu)
        return NULL;
    threads = thread_count(threads);
    *cpu = (CpuTracer){
        .tracer = {cpu_begin, cpu_restore, cpu_add, cpu_fetch, cpu_destroy,
                   .most_block_samples = MAX_BLOCK_SAMPLES, .least_items = 4 * threads,
                   .most_items = ITEMS_PER_THREAD * threads, .first_batch_samples = 3e4 * threads},
        .threads = threads,
        .trace_item = fastest_kernel(),
        .inputs.world = *world,
        .framebuffer = ALLOCATE(vec3, (size_t)ITEMS_PER_THREAD * threads * TILE_PIXELS, error),
    };
    if (cpu->framebuffer)
        return &cpu->tracer;
    free(cpu);
    return NULL;
}
