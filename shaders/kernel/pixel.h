// The kernel's entry point: the sum of a run of one pixel's samples.
//
// The includer defines how the kernel reaches its inputs:
//   HAS(feature)      whether a FEATURE_ bit is set
//   WORLD, VIEW       the World and the View
//   AT(array, index)  an element of one of WORLD_ARRAYS
#ifndef KERNEL_PIXEL_H
#define KERNEL_PIXEL_H

#include "kernel/batch.h"
#include "kernel/path.h"

KERNEL vec3 gradient_at(uint x, uint y) {
    return vec3(to_float(x) / to_float(VIEW.width),
                to_float(VIEW.height - 1u - y) / to_float(VIEW.height), 0.2f);
}

// `corner` and `pixel` are as camera_ray() and sampler_start() take them.
KERNEL vec3 trace_paths(vec2 corner, uint pixel, uint first_sample, uint count) {
    // Camera rays go first, side by side: they take the same turns and so keep a GPU's lanes full.
    // Apart, not as an array of Hit, so that those a scene does not need are compiled out.
    float distances[MAX_BLOCK_SAMPLES];
    uint objects[MAX_BLOCK_SAMPLES], primitives[MAX_BLOCK_SAMPLES];
    vec2 uvs[MAX_BLOCK_SAMPLES];
    uint waiting = 0u;
    vec3 sum = splat(0.0f);
    for (uint i = 0u; i < count; i++) {
        Path path = path_start(corner, sampler_start(pixel, first_sample + i), sum);
        Hit hit = intersect(path);
        if (hit.object == NONE) {
            sum = leave_scene(path).sum;
            continue;
        }
        waiting |= 1u << i;
        distances[i] = hit.t;
        objects[i] = hit.object;
        if (HAS(FEATURE_TRIANGLES)) {
            primitives[i] = hit.primitive;
            uvs[i] = hit.uv;
        }
    }

    // Then one loop over all their bounces, so that a lane whose path has ended starts its next
    // instead of waiting for the longest path beside it.
    Path path = path_start(corner, sampler_start(pixel, first_sample), sum);
    Hit hit = miss_within(FAR);
    path.ended = true;
    while (!path.ended || waiting != 0u) {
        if (path.ended) {
            uint i = lowest_bit(waiting);
            waiting &= waiting - 1u;
            path = path_start(corner, sampler_start(pixel, first_sample + i), path.sum);
            hit.t = distances[i];
            hit.object = objects[i];
            if (HAS(FEATURE_TRIANGLES)) {
                hit.primitive = primitives[i];
                hit.uv = uvs[i];
            }
        }
        Shaded shaded = shade(path, hit);
        path = connect(shaded.path, shaded.shadow);
        if (!path.ended) {
            hit = intersect(path);
            if (hit.object == NONE)
                path = leave_scene(path);
        }
    }
    return path.sum;
}

KERNEL vec3 trace_previews(vec2 corner, uint pixel, uint first_sample, uint end_sample) {
    vec3 sum = splat(0.0f);
    for (uint i = first_sample; i < end_sample; i++) {
        Path path = path_start(corner, sampler_start(pixel, i), sum);
        sum = show_normal(path, intersect(path)).sum;
    }
    return sum;
}

// For at most MAX_BLOCK_SAMPLES.
KERNEL vec3 trace_pixel(uint x, uint y, uint first_sample, uint end_sample) {
    if (HAS(FEATURE_PREVIEW) && VIEW.integrator == INTEGRATOR_GRADIENT)
        return gradient_at(x, y) * to_float(end_sample - first_sample);

    vec2 corner =
        vec2(to_float(x) - 0.5f * to_float(VIEW.width), to_float(y) - 0.5f * to_float(VIEW.height));
    uint pixel = sampler_pixel(VIEW.seed, y * VIEW.width + x);
    if (HAS(FEATURE_PREVIEW))
        return trace_previews(corner, pixel, first_sample, end_sample);
    return trace_paths(corner, pixel, first_sample, end_sample - first_sample);
}

#endif
