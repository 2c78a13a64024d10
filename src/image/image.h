#pragma once

#include "base/error.h"

// Fails for a size of 0 or past the limits.
bool image_check_size(uint64_t width, uint64_t height, rt_error *error);

// All zero. `rgba` is aligned for use as an array of vec3.
rt_image *image_create(uint32_t width, uint32_t height, rt_error *error);
