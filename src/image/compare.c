#include <math.h>

#include "image/image.h"

typedef struct {
    double squared_sum, largest;
} PixelError;

// NaN and infinity are infinitely far from everything, themselves included.
static PixelError pixel_error(const rt_image *a, const rt_image *b, size_t pixel) {
    PixelError error = {0};
    for (size_t i = 4 * pixel; i < 4 * pixel + 3; i++) {
        const double gap = fabs((double)a->rgba[i] - b->rgba[i]);
        if (!isfinite(gap))
            return (PixelError){INFINITY, INFINITY};
        error.squared_sum += gap * gap;
        error.largest = gap > error.largest ? gap : error.largest;
    }
    return error;
}

// From black at 0 through red and yellow to white at 1; infinity is blue.
static void paint_heat(double heat, float rgba[4]) {
    for (int c = 0; c < 3; c++)
        rgba[c] = isinf(heat) ? (float)(c == 2) : (float)fmin(fmax(3 * heat - c, 0), 1);
    rgba[3] = 1;
}

static rt_image *draw_heat_map(const rt_image *a, const rt_image *b, double hottest,
                               rt_error *error) {
    rt_image *map = image_create(a->width, a->height, error);
    for (size_t i = 0; map && i < image_pixel_count(map); i++) {
        const double gap = pixel_error(a, b, i).largest;
        paint_heat(gap > 0 ? gap / hottest : 0, &map->rgba[4 * i]);
    }
    return map;
}

bool rt_image_compare(const rt_image *a, const rt_image *b, rt_difference *difference,
                      rt_image **heat_map, rt_error *error) {
    if (heat_map)
        *heat_map = NULL;
    if (a->width != b->width || a->height != b->height)
        return fail(error, RT_ERROR_ARGUMENT, "the images differ in size: %ux%u and %ux%u",
                    a->width, a->height, b->width, b->height);
    if (!image_check_size(a->width, a->height, error))
        return false;

    double squared_sum = 0, largest_finite = 0;
    for (size_t i = 0; i < image_pixel_count(a); i++) {
        const PixelError pixel = pixel_error(a, b, i);
        squared_sum += pixel.squared_sum;
        if (pixel.largest > largest_finite && isfinite(pixel.largest))
            largest_finite = pixel.largest;
    }
    const double rmse = sqrt(squared_sum / (3 * (double)image_pixel_count(a)));
    *difference = (rt_difference){.rmse = rmse,
                                  .psnr = rmse > 0 ? -20 * log10(rmse) : INFINITY,
                                  .max_error = isinf(rmse) ? INFINITY : largest_finite};
    if (heat_map)
        *heat_map = draw_heat_map(a, b, largest_finite > 0 ? largest_finite : 1, error);
    return !heat_map || *heat_map;
}
