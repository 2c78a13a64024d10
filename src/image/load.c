#include <string.h>

#include "image/bitmap.h"
#include "image/image.h"

static void copy_pixel(const Bitmap *bitmap, size_t index, float rgba[4]) {
    if (bitmap->rgb) {
        memcpy(rgba, &bitmap->rgb[3 * index], sizeof(float[3]));
        rgba[3] = bitmap->alpha ? bitmap->alpha[index] : 1;
        return;
    }
    const uint8_t *codes = &bitmap->rgba8[4 * index];
    rgba[3] = (float)codes[3] / 255;
    for (int c = 0; c < 3; c++)
        rgba[c] = (float)codes[c] / 255 * rgba[3];
}

rt_image *rt_image_load(const char *path, rt_error *error) {
    Bitmap bitmap;
    if (!bitmap_read(path, &bitmap, error))
        return NULL;
    rt_image *image = image_create(bitmap.width, bitmap.height, error);
    for (size_t i = 0; image && i < image_pixel_count(image); i++)
        copy_pixel(&bitmap, i, &image->rgba[4 * i]);
    bitmap_free(&bitmap);
    return image;
}
