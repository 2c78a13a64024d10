// The geometry of one wide node: which child goes in which slot, and the bytes of their planes.
#pragma once

#include "accel/bvh_collapse.h"

// Gives each slot the index of one of the boxes, or an index past them if it stays empty.
void encode_choose_slots(const Bounds *boxes, uint32_t count, uint32_t box_in_slot[BVH_WIDTH]);

// A node with its origin, steps and planes set, and no children or primitives yet.
WideNode encode_planes(const Bounds *boxes, uint32_t count, const uint32_t box_in_slot[BVH_WIDTH]);
