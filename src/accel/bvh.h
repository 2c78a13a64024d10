// Boxes in, an eight-wide bounding volume hierarchy out.
#pragma once

#include "accel/bounds.h"
#include "base/error.h"
#include "kernel/nodes.h"

typedef struct {
    WideNode *nodes; // The root is the first.
    uint32_t node_count;
    uint32_t *order; // For each primitive position that the nodes name, the index of its box.
    uint32_t order_count;
} Bvh;

// Needs at least one box, all finite. The tree is the same for any number of threads.
bool bvh_build(const Bounds *boxes, uint32_t count, uint32_t threads, Bvh *bvh, rt_error *error);

void bvh_free(Bvh *bvh);
