// Boxes in, a uniform grid out, if a grid suits them.
#pragma once

#include "accel/bounds.h"
#include "base/error.h"
#include "kernel/layout.h"

// With the most entries that each may have, their indices still fit a cell's word.
enum { GRID_MOST_BOXES = 1 << 20 };

typedef struct {
    Grid layout;
    uint32_t *starts;  // Each cell's first entry, and one more for the end.
    uint32_t *entries; // Indices of boxes. NULL if a grid does not suit them.
    uint32_t entry_count;
} BoxGrid;

// A grid beats a BVH while the boxes are evenly spread and none is much larger than the gaps.
bool grid_build(const Bounds *boxes, uint32_t count, BoxGrid *grid, rt_error *error);

void grid_free(BoxGrid *grid);
