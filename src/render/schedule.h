// Cuts a render into batches that each take about the same short time. See kernel/batch.h.
#pragma once

#include "pack/tracer.h"

typedef struct {
    Batch shape; // What all batches share. Its first_sample is the render's.
    uint64_t item_count, items_done;
    uint32_t least_items, most_items;
    double next_items; // How many the next batch should have.
} Schedule;

// For the samples from `first_sample` up to `end_sample` of every pixel.
Schedule schedule_create(const Tracer *tracer, const View *view, uint32_t first_sample,
                         uint32_t end_sample);

// While items remain.
Batch schedule_next(const Schedule *schedule);

void schedule_record(Schedule *schedule, const Batch *batch, double milliseconds);

// How many samples a tile has so far, by its turn. The last turn has the fewest.
uint32_t schedule_samples_done(const Schedule *schedule, uint32_t turn);
