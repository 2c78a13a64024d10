#include "support/picture.h"

#include <math.h>

#include "image/image.h"
#include "support/check.h"

enum { BLOCK = 4 };

typedef struct {
    size_t x, y, width, height;
} Region;

static void require_comparable(const rt_image *a, const rt_image *b) {
    rt_error error;
    rt_difference difference;
    assert_ok(rt_image_compare(a, b, &difference, NULL, &error), error);
    if (!isfinite(difference.max_error))
        fail_msg("a picture holds NaN or infinity");
}

static double mean(const rt_image *image, Region region, size_t channel) {
    double sum = 0;
    for (size_t y = region.y; y < region.y + region.height; y++)
        for (size_t x = region.x; x < region.x + region.width; x++)
            sum += image_row(image, y)[4 * x + channel];
    return sum / (double)(region.width * region.height);
}

static double mean_error(const rt_image *render, const rt_image *reference) {
    const Region whole = {0, 0, render->width, render->height};
    double largest = 0;
    for (size_t c = 0; c < 3; c++) {
        const double expected = mean(reference, whole, c);
        largest = fmax(largest, fabs(mean(render, whole, c) - expected) / fmax(expected, 1e-6));
    }
    return largest;
}

static double blocks_off(const rt_image *render, const rt_image *reference) {
    size_t count = 0, off = 0;
    for (size_t y = 0; y + BLOCK <= render->height; y += BLOCK)
        for (size_t x = 0; x + BLOCK <= render->width; x += BLOCK)
            for (size_t c = 0; c < 3; c++, count++) {
                const Region block = {x, y, BLOCK, BLOCK};
                const double expected = mean(reference, block, c);
                off += fabs(mean(render, block, c) - expected) > 0.04 * expected + 0.002;
            }
    if (count == 0)
        fail_msg("the picture is smaller than one block");
    return (double)off / (double)count;
}

PictureBias picture_bias(const rt_image *render, const rt_image *reference) {
    require_comparable(render, reference);
    PictureBias bias = {.mean_error = mean_error(render, reference),
                        .blocks_off = blocks_off(render, reference)};
    bias.same = bias.mean_error <= 0.01 && bias.blocks_off <= 0.01;
    return bias;
}

void check_same_picture(const char *file, int line, const rt_image *render,
                        const rt_image *reference) {
    const PictureBias bias = picture_bias(render, reference);
    if (!bias.same)
        fail_at(file, line, "not the same picture: the mean is off by %.2f%%, and %.1f%% of blocks",
                100 * bias.mean_error, 100 * bias.blocks_off);
}

PictureNoise picture_noise(const rt_image *a, const rt_image *b) {
    require_comparable(a, b);
    double plain = 0, mapped = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(a); pixel++)
        for (size_t i = 4 * pixel; i < 4 * pixel + 3; i++) {
            const double x = a->rgba[i], y = b->rgba[i];
            plain += pow(x - y, 2);
            mapped += pow(x / (1 + x) - y / (1 + y), 2);
        }
    // The difference of two independent renders has twice the variance of one.
    const double divisor = 2 * 3 * (double)image_pixel_count(a);
    return (PictureNoise){plain / divisor, mapped / divisor};
}
