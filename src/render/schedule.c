#include "render/schedule.h"

// A block's worth of the longest paths must not outlast a batch either.
enum { MOST_SEGMENTS_PER_BLOCK = 4096 };

// A first batch is quick in any scene up to this depth, and shrinks beyond it.
enum { USUAL_DEPTH = 64 };

// Long blocks keep a GPU's lanes fuller, but leave more of it idle at the end of a batch. From this
// many samples on, batches are long enough for that to pay.
#define LONG_RENDER_SAMPLES 5e8

// Sharing no factor with the number of tiles, it visits each once. Their product fits 32 bits.
static uint32_t tile_stride(uint32_t tiles) {
    static const uint32_t primes[] = {509, 503, 499};
    uint32_t i = 0;
    while (i < 2 && tiles % primes[i] == 0)
        i++;
    return primes[i];
}

static uint32_t divide_up(uint32_t amount, uint32_t divisor) {
    return (amount + divisor - 1) / divisor;
}

uint64_t schedule_count_items(Batch shape) {
    const uint32_t samples = shape.end_sample - shape.first_sample;
    return (uint64_t)batch_tiles(shape) * divide_up(samples, shape.block_samples);
}

Schedule schedule_create(const Tracer *tracer, const View *view, uint32_t first_sample,
                         uint32_t end_sample) {
    const uint32_t samples = end_sample - first_sample;
    const bool is_long = (double)view->width * view->height * samples >= LONG_RENDER_SAMPLES;
    const uint32_t longest =
        clamp(MOST_SEGMENTS_PER_BLOCK / view->depth, 1u,
              min(tracer->most_block_samples, MAX_BLOCK_SAMPLES / (is_long ? 1 : 2)));

    Batch shape = {
        .first_sample = first_sample,
        .end_sample = end_sample,
        .block_samples = divide_up(samples, divide_up(samples, longest)),
        .width = view->width,
        .height = view->height,
    };
    shape.tile_stride = tile_stride(batch_tiles(shape));
    return (Schedule){
        .shape = shape,
        .item_count = schedule_count_items(shape),
        .batch_ms = tracer->batch_ms,
        .least_items = tracer->least_items,
        .most_items = tracer->most_items,
        .next_items = tracer->first_batch_samples / fmax((double)view->depth / USUAL_DEPTH, 1) /
                      (TILE_PIXELS * shape.block_samples),
    };
}

Schedule schedule_empty(uint32_t width, uint32_t height, uint32_t sample) {
    return (Schedule){.shape = {.first_sample = sample,
                                .end_sample = sample,
                                .block_samples = 1,
                                .width = width,
                                .height = height,
                                .tile_stride = 1}};
}

void schedule_shorten(Schedule *schedule) {
    Batch *shape = &schedule->shape;
    shape->end_sample = shape->first_sample + schedule_samples_done(schedule, 0);
    schedule->item_count = schedule_count_items(*shape);
}

void schedule_resume(Schedule *schedule, const Tracer *tracer, const View *view) {
    if (schedule_is_done(schedule))
        return;
    const Schedule saved = *schedule;
    *schedule = schedule_create(tracer, view, saved.shape.first_sample, saved.shape.end_sample);
    schedule->items_done = saved.items_done;
    if (schedule->shape.block_samples == saved.shape.block_samples &&
        schedule->shape.tile_stride == saved.shape.tile_stride)
        return;
    schedule->shape = saved.shape;
    schedule->next_items = schedule->least_items;
    schedule_shorten(schedule);
}

Batch schedule_next(const Schedule *schedule) {
    const uint32_t tiles = batch_tiles(schedule->shape);
    const double remaining = (double)(schedule->item_count - schedule->items_done);
    Batch batch = schedule->shape;
    batch.first_turn = (uint32_t)(schedule->items_done % tiles);
    batch.first_sample += (uint32_t)(schedule->items_done / tiles) * batch.block_samples;
    batch.item_count =
        (uint32_t)fmin(fmin(ceil(schedule->next_items), schedule->most_items), remaining);
    return batch;
}

bool schedule_wants_rehearsal(const Schedule *schedule) {
    return !schedule->paced &&
           (double)(schedule->item_count - schedule->items_done) > schedule->next_items;
}

Batch schedule_rehearsal(const Schedule *schedule) {
    Batch batch = schedule_next(schedule);
    batch.first_sample = schedule->shape.first_sample;
    batch.item_count = max(batch.item_count * batch.block_samples / 4, 1u);
    batch.block_samples = 1;
    return batch;
}

void schedule_pace(Schedule *schedule, const Batch *batch, double milliseconds) {
    const double items =
        (double)batch->item_count * batch->block_samples / schedule->shape.block_samples;
    // A batch that was too small to fill the device would take as long if it were smaller still.
    schedule->next_items =
        fmax(items * schedule->batch_ms / fmax(milliseconds, 0.05), schedule->least_items);
    schedule->paced = true;
}

void schedule_record(Schedule *schedule, const Batch *batch, double milliseconds) {
    schedule->items_done += batch->item_count;
    schedule_pace(schedule, batch, milliseconds);
}

uint32_t schedule_samples_done(const Schedule *schedule, uint32_t turn) {
    const Batch *shape = &schedule->shape;
    const uint32_t tiles = batch_tiles(*shape);
    const uint64_t blocks = (schedule->items_done + (tiles - 1 - turn)) / tiles;
    return min((uint32_t)blocks * shape->block_samples, shape->end_sample - shape->first_sample);
}
