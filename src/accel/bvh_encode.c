#include "accel/bvh_encode.h"

// In steps. The kernel's rounding needs 1/64, and the rest covers the rounding here.
#define PLANE_MARGIN (1.0f / 60.0f)

enum { SLOT_ROUNDS = 2 }; // More do not save rays any steps.

static Bounds union_of(const Bounds *boxes, uint32_t count) {
    Bounds all = bounds_empty();
    for (uint32_t i = 0; i < count; i++)
        all = bounds_union(all, boxes[i]);
    return all;
}

// Makes each swap between two slots that brings their boxes nearer to the slots' corners.
static void improve_slots(float fit[BVH_WIDTH][BVH_WIDTH], uint32_t box_in_slot[BVH_WIDTH]) {
#pragma GCC unroll 8
    for (uint32_t a = 0; a < BVH_WIDTH; a++) {
#pragma GCC unroll 8
        for (uint32_t b = a + 1; b < BVH_WIDTH; b++) {
            const float *in_a = fit[box_in_slot[a]];
            const float *in_b = fit[box_in_slot[b]];
            const uint32_t better = in_a[b] + in_b[a] > in_a[a] + in_b[b];
            const uint32_t swap = (box_in_slot[a] ^ box_in_slot[b]) * better; // With no branch.
            box_in_slot[a] ^= swap;
            box_in_slot[b] ^= swap;
        }
    }
}

static void choose_slots(const Bounds *boxes, uint32_t count, vec3 middle,
                         uint32_t box_in_slot[BVH_WIDTH]) {
    float fit[BVH_WIDTH][BVH_WIDTH]; // How far each box lies towards each corner.
    for (uint32_t box = 0; box < BVH_WIDTH; box++) {
        const vec3 offset = box < count ? bounds_center(boxes[box]) - middle : splat(0.0f);
        const vec4 square = offset[0] * vec4(-1, 1, -1, 1) + offset[1] * vec4(-1, -1, 1, 1);
        const vec4 corners[2] = {square - offset[2], square + offset[2]};
        memcpy(fit[box], corners, sizeof corners);
        box_in_slot[box] = box;
    }
    for (int round = 0; round < SLOT_ROUNDS; round++)
        improve_slots(fit, box_in_slot);
}

static vec3 round_up_to_bfloat16(vec3 v) {
    return (vec3)(((uvec4)v + 0xffffu) & 0xffff0000u);
}

WideNode encode_node(const Bounds *boxes, uint32_t count, uint32_t box_in_slot[BVH_WIDTH]) {
    const Bounds all = union_of(boxes, count);
    choose_slots(boxes, count, bounds_center(all), box_in_slot);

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
