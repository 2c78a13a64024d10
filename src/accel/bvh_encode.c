#include "accel/bvh_encode.h"

typedef int32_t ivec4 __attribute__((vector_size(16)));

// In steps. The kernel's rounding needs 1/64, and the rest covers the rounding here.
#define PLANE_MARGIN (1.0f / 60.0f)

static Bounds union_of(const Bounds *boxes, uint32_t count) {
    Bounds all = bounds_empty();
    for (uint32_t i = 0; i < count; i++)
        all = bounds_union(all, boxes[i]);
    return all;
}

void encode_choose_slots(const Bounds *boxes, uint32_t count, uint32_t box_in_slot[BVH_WIDTH]) {
    const vec3 middle = bounds_center(union_of(boxes, count));
    float fit[BVH_WIDTH][BVH_WIDTH] = {0};
    for (uint32_t box = 0; box < count; box++) {
        const vec3 offset = bounds_center(boxes[box]) - middle;
        for (uint32_t slot = 0; slot < BVH_WIDTH; slot++)
            fit[box][slot] = (slot & 1 ? offset[0] : -offset[0]) +
                             (slot & 2 ? offset[1] : -offset[1]) +
                             (slot & 4 ? offset[2] : -offset[2]);
    }
    for (uint32_t slot = 0; slot < BVH_WIDTH; slot++)
        box_in_slot[slot] = slot;
    for (int pass = 0; pass < 3; pass++)
        for (uint32_t a = 0; a < BVH_WIDTH; a++)
            for (uint32_t b = a + 1; b < BVH_WIDTH; b++) {
                const uint32_t in_a = box_in_slot[a], in_b = box_in_slot[b];
                const bool swap = fit[in_a][b] + fit[in_b][a] > fit[in_a][a] + fit[in_b][b];
                box_in_slot[a] = swap ? in_b : in_a;
                box_in_slot[b] = swap ? in_a : in_b;
            }
}

static vec3 round_up_to_bfloat16(vec3 v) {
    return (vec3)(((uvec4)v + 0xffffu) & 0xffff0000u);
}

static uvec4 truncate_lanes(vec3 v) {
    return (uvec4) __builtin_convertvector(v, ivec4);
}

WideNode encode_planes(const Bounds *boxes, uint32_t count, const uint32_t box_in_slot[BVH_WIDTH]) {
    const Bounds all = union_of(boxes, count);
    // A flat axis gets some thickness, so that the margin is of use and no step nears a denormal.
    const vec3 extent = all.high - all.low;
    const vec3 size = max(extent, splat(max(0x1p-12f * max_component(extent), 0x1p-90f)));
    // A sixteenth of a step below the corner, and far enough not to be rounded back onto it.
    const vec3 origin = all.low - max(0x1p-12f * size, 0x1p-23f * abs(all.low));
    const vec3 step = round_up_to_bfloat16(max(all.high - origin, size) / 254.9f);

    // Each lane gathers the bytes of one axis: low planes in words 0 and 1, high ones in 2 and 3.
    uvec4 words[4] = {0};
    for (uint32_t slot = 0; slot < BVH_WIDTH; slot++) {
        uvec4 low = {255, 255, 255, 255}, high = {0};
        if (box_in_slot[slot] < count) {
            const Bounds box = boxes[box_in_slot[slot]];
            low = truncate_lanes((box.low - origin) / step - PLANE_MARGIN);
            high = truncate_lanes((box.high - origin) / step + PLANE_MARGIN) + 1;
        }
        words[slot / 4] |= low << 8 * (slot % 4);
        words[2 + slot / 4] |= high << 8 * (slot % 4);
    }
    return (WideNode){
        .origin = pack(origin),
        .steps_xy = bits_of_float(step[0]) | bits_of_float(step[1]) >> 16,
        .step_z_and_inner = bits_of_float(step[2]),
        .x = {words[0][0], words[1][0], words[2][0], words[3][0]},
        .y = {words[0][1], words[1][1], words[2][1], words[3][1]},
        .z = {words[0][2], words[1][2], words[2][2], words[3][2]},
    };
}
