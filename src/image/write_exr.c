// Which channels and attributes an image's OpenEXR file has.
#include "image/image.h"
#include "image/layers.h"
#include "image/writers.h"

static void color_channels(const rt_image *image, Channel channels[4]) {
    static const char *const NAMES[] = {"R", "G", "B", "A"};
    for (size_t c = 0; c < 4; c++)
        channels[c] = (Channel){.name = NAMES[c], .samples = image->rgba + c, .stride = 4};
}

enum { MOST_PASS_CHANNELS = 8 };

// Describes those passes that are there and belong in a file. Gives the number of channels.
static size_t pass_channels(const rt_passes *passes, Channel channels[MOST_PASS_CHANNELS]) {
    static const char *const NORMAL[] = {"normal.X", "normal.Y", "normal.Z"};
    static const char *const ALBEDO[] = {"albedo.R", "albedo.G", "albedo.B"};
    size_t count = 0;
    if (passes->depth)
        channels[count++] = (Channel){"Z", passes->depth, .stride = 1};
    if (passes->id)
        channels[count++] = (Channel){"id", passes->id, .stride = 1, .is_integer = true};
    for (size_t c = 0; passes->normal && c < 3; c++)
        channels[count++] = (Channel){NORMAL[c], passes->normal + c, .stride = 3};
    for (size_t c = 0; passes->albedo && c < 3; c++)
        channels[count++] = (Channel){ALBEDO[c], passes->albedo + c, .stride = 3};
    return count;
}

bool write_exr(const rt_image *image, const rt_save_options *options, Output *output,
               rt_error *error) {
    const ImageExtras none = {0}, *extras = image->extras ? image->extras : &none;
    Channel *channels = ALLOCATE(Channel, 4 + MOST_PASS_CHANNELS + extras->channels.count, error);
    if (!channels)
        return false;
    color_channels(image, channels);
    size_t count = image_has_transparency(image, options->threads) ? 4 : 3;
    count += pass_channels(&image->passes, channels + count);
    for (size_t i = 0; i < extras->channels.count; i++) {
        const ExtraChannel *extra = &extras->channels.items[i];
        channels[count++] = (Channel){extra->name, extra->samples, 1, extra->is_integer};
    }
    const Attribute attributes[] = {{RECORD_ATTRIBUTE, extras->record},
                                    {CHECKSUM_ATTRIBUTE, extras->checksum}};
    // Raw films hardly shrink, and a render waits while they are written.
    const bool has_films = extras->checksum[0];
    const Layers layers = {.width = image->width,
                           .height = image->height,
                           .channels = channels,
                           .channel_count = count,
                           .attributes = attributes,
                           .attribute_count = has_films ? 2 : extras->record != NULL,
                           .uncompressed = has_films};
    const bool written = layers_write(&layers, output, options->threads, error);
    free(channels);
    return written;
}
