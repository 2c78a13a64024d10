// From a pixel to a ray.
#ifndef KERNEL_CAMERA_H
#define KERNEL_CAMERA_H

#include "kernel/ray.h"
#include "kernel/sampler.h"

// `pixel` is its top left corner, counted from the middle of the picture.
KERNEL Ray camera_ray(vec2 pixel, Sampler random) {
    vec2 film = pixel + sample_2d(random, DIMENSION_PIXEL);
    vec3 across = film[0] * unpack(VIEW.right) + film[1] * unpack(VIEW.down);
    vec3 start = splat(0.0f);
    if (HAS(FEATURE_LENS)) {
        vec2 lens = sample_disk(sample_2d(random, DIMENSION_LENS));
        start =
            lens[0] * unpack(VIEW.lens_x) + lens[1] * unpack(VIEW.lens_y) + VIEW.parallel * across;
    }
    float time = HAS(FEATURE_MOTION) ? sample_1d(random, DIMENSION_TIME) : 0.0f;
    Ray ray = ray_from(unpack(VIEW.eye) + start, normalize(unpack(VIEW.forward) + (across - start)),
                       time);
    ray.from_camera = true;
    return ray;
}

#endif
