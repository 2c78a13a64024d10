// Judging linear renders. Both functions fail the test on unequal sizes, NaN or infinity.
#pragma once

#include <rt/rt.h>

typedef struct {
    bool same;         // Neither figure is above 0.01.
    double mean_error; // The largest relative error of a channel's mean.
    double blocks_off; // The share of 4x4 block means that are off by more than 4% + 0.002.
} PictureBias;

// Whether `render` shows the picture in `reference`, apart from noise.
PictureBias picture_bias(const rt_image *render, const rt_image *reference);

#define assert_same_picture(render, reference)                                                     \
    check_same_picture(__FILE__, __LINE__, render, reference)
void check_same_picture(const char *file, int line, const rt_image *render,
                        const rt_image *reference);

typedef struct {
    double mse;
    double mapped_mse; // After x / (1 + x), so that a few very bright pixels do not decide it.
} PictureNoise;

// The mean squared error of one render, estimated from two that differ only in their seed.
PictureNoise picture_noise(const rt_image *a, const rt_image *b);
