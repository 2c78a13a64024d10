// The kernel's entry point: the sum of a run of one pixel's samples.
//
// The includer defines how the kernel reaches its inputs:
//   HAS(feature)      whether a FEATURE_ bit is set
//   WORLD, VIEW       the World and the View
//   AT(array, index)  an element of one of WORLD_ARRAYS
#ifndef KERNEL_PIXEL_H
#define KERNEL_PIXEL_H

#include "kernel/path.h"

KERNEL vec3 gradient_at(uint x, uint y) {
    return vec3(to_float(x) / to_float(VIEW.width),
                to_float(VIEW.height - 1u - y) / to_float(VIEW.height), 0.2f);
}

KERNEL vec3 trace_pixel(uint x, uint y, uint first_sample, uint end_sample) {
    if (HAS(FEATURE_PREVIEW) && VIEW.integrator == INTEGRATOR_GRADIENT)
        return gradient_at(x, y) * to_float(end_sample - first_sample);

    vec2 corner =
        vec2(to_float(x) - 0.5f * to_float(VIEW.width), to_float(y) - 0.5f * to_float(VIEW.height));
    uint pixel = sampler_pixel(VIEW.seed, y * VIEW.width + x);

    // One loop over bounces and samples, so that on a GPU a lane whose path has ended starts its
    // next instead of waiting for the longest path beside it.
    uint next_sample = first_sample;
    Path path = path_start(corner, sampler_start(pixel, next_sample++), splat(0.0f));
    for (;;) {
        path = path_advance(path);
        if (path.ended) {
            if (next_sample == end_sample)
                return path.sum;
            path = path_start(corner, sampler_start(pixel, next_sample++), path.sum);
        }
    }
}

#endif
