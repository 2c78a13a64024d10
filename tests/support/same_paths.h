// Judging two renders that used the same random numbers, which is far stricter than noise allows.
#pragma once

#include "support/render.h"

// A picture, and how far another seed's is from it.
typedef struct {
    rt_image *image;
    double noise;
} Baseline;

// Destroys the scene. Release the result with rt_image_destroy(baseline.image).
Baseline render_baseline(rt_device *device, rt_scene *scene, Shot shot);

// Rounding sends the odd path another way, so `image` may differ by a small share of the noise.
// Its mean must be within 0.5%. Destroys `image`.
#define assert_same_paths(image, baseline) check_same_paths(__FILE__, __LINE__, image, baseline)
void check_same_paths(const char *file, int line, rt_image *image, Baseline baseline);
