// The geometry of one wide node: which child goes in which slot, and the bytes of their planes.
#pragma once

#include "accel/bvh_collapse.h"

// A node with its origin, steps and planes set, and no children or primitives yet. Gives each slot
// the index of its box, or an index from `count` to 7 if it stays empty.
WideNode encode_node(const Bounds *boxes, uint32_t count, uint32_t box_in_slot[BVH_WIDTH]);
