#include "base/memory.h"
#include "image/decoders.h"
#include "image/exr_main_library.h"
#include "image/layers.h"

static bool read_picture(const LayerFile *file, bool grey, Bitmap *bitmap, rt_error *error) {
    const Channel channels[] = {
        {.name = grey ? "Y" : "R", .samples = bitmap->rgb, .stride = 3},
        {.name = grey ? "Y" : "G", .samples = bitmap->rgb + 1, .stride = 3},
        {.name = grey ? "Y" : "B", .samples = bitmap->rgb + 2, .stride = 3},
        {.name = "A", .samples = bitmap->alpha, .stride = 1},
    };
    // Such a file is nearly always a scene's one environment, so it gets all cores.
    return layer_file_read(file, channels, bitmap->alpha ? 4 : 3, 0, error);
}

static bool allocate_picture(const LayerFile *file, Bitmap *bitmap, rt_error *error) {
    const LayerFileInfo info = layer_file_info(file);
    const size_t pixels = (size_t)info.width * info.height;
    const bool has_alpha = layer_file_has_channel(file, "A");
    if (!bitmap_set_size(bitmap, (Claim){info.width, info.height, pixels}, error))
        return false;
    bitmap->rgb = ALLOCATE(float, (has_alpha ? 4 : 3) * pixels, error);
    if (bitmap->rgb && has_alpha)
        bitmap->alpha = bitmap->rgb + 3 * pixels;
    return bitmap->rgb;
}

bool decode_exr(const uint8_t *data, size_t size, Bitmap *bitmap, rt_error *error) {
    LayerFile *file = layer_file_open(data, size, error);
    if (!file)
        return false;
    const bool rgb = layer_file_has_channel(file, "R") && layer_file_has_channel(file, "G") &&
                     layer_file_has_channel(file, "B");
    const bool lossy = layer_file_info(file).needs_main_library;
    const bool decoded =
        (rgb || layer_file_has_channel(file, "Y") ||
         fail(error, RT_ERROR_INPUT, "there are no channels named R, G and B, nor one named Y")) &&
        allocate_picture(file, bitmap, error) &&
        (lossy ? exr_main_library_decode(data, size, bitmap, error)
               : read_picture(file, !rgb, bitmap, error));
    layer_file_close(file);
    return decoded;
}
