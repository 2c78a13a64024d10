#pragma once

#include "base/error.h"

// Fails for a size of 0 or past the limits.
bool image_check_size(uint64_t width, uint64_t height, rt_error *error);

// All zero. `rgba` is aligned for use as an array of vec3.
rt_image *image_create(uint32_t width, uint32_t height, rt_error *error);

static inline size_t image_pixel_count(const rt_image *image) {
    return (size_t)image->width * image->height;
}

static inline const float *image_row(const rt_image *image, size_t y) {
    return image->rgba + y * image->width * 4;
}

// Whether any pixel's alpha is below 1.
bool image_has_transparency(const rt_image *image, uint32_t threads);
