#include "render/reel_file.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#include "image/image.h"

enum { MOST_CHANNELS = FILM_COUNT * 6, NAME_SIZE = 64, CHECKSUM_RUN = 4096 };

typedef struct {
    Channel items[MOST_CHANNELS];
    char names[MOST_CHANNELS][NAME_SIZE];
    size_t count;
} FilmChannels;

static void list_array(FilmChannels *channels, const char *film, const char *array, vec3 *pixels) {
    for (int axis = 0; axis < 3; axis++) {
        char *name = channels->names[channels->count];
        snprintf(name, NAME_SIZE, "%s.%s.%c", array, film, "RGB"[axis]);
        channels->items[channels->count++] =
            (Channel){.name = name, .samples = (float *)pixels + axis, .stride = 4};
    }
}

static void list_channels(const Reel *reel, Keep keep, FilmChannels *channels) {
    channels->count = 0;
    FOR_EACH_EXPOSURE (const Exposure *, exposure, reel) {
        list_array(channels, exposure->name, "sum", exposure->film.sums);
        if (keep == KEEP_ALL)
            list_array(channels, exposure->name, "carry", exposure->film.carries);
    }
}

static uint32_t add_to_checksum(uint32_t crc, const Channel *channel, size_t pixels) {
    const float *samples = channel->samples;
    for (size_t first = 0; first < pixels; first += CHECKSUM_RUN) {
        float run[CHECKSUM_RUN];
        size_t count = 0;
        for (; count < CHECKSUM_RUN && first + count < pixels; count++)
            run[count] = samples[(first + count) * channel->stride];
        crc = libdeflate_crc32(crc, run, count * sizeof *run);
    }
    return crc;
}

// OpenEXR has none of its own.
static void format_checksum(const char *record, const FilmChannels *channels, size_t pixels,
                            char text[9]) {
    uint32_t crc = libdeflate_crc32(0, record, strlen(record));
    for (size_t i = 0; i < channels->count; i++)
        crc = add_to_checksum(crc, &channels->items[i], pixels);
    snprintf(text, 9, "%08" PRIx32, crc);
}

bool reel_attach(const Reel *reel, Keep keep, rt_image *image, rt_error *error) {
    ImageExtras *extras = image->extras;
    extras->record = record_format(reel, keep, error);
    if (!extras->record || keep == KEEP_PICTURE)
        return extras->record != NULL;

    FilmChannels channels;
    list_channels(reel, keep, &channels);
    format_checksum(extras->record, &channels, reel_pixel_count(reel), extras->checksum);
    for (size_t i = 0; i < channels.count; i++)
        if (!image_add_channel(image, &channels.items[i], error))
            return false;
    return true;
}

bool reel_file_open(ReelFile *file, const char *path, rt_error *error) {
    *file = (ReelFile){0};
    if (!file_read(path, &file->content, error))
        return false;
    file->layers = layer_file_open(file->content.data, file->content.size, error);
    if (!file->layers)
        return fail_within(error, "it is not a whole OpenEXR file");
    const char *record = layer_file_text(file->layers, RECORD_ATTRIBUTE);
    if (!record)
        return fail(error, RT_ERROR_INPUT, "it has no record of a render");
    if (!record_parse(record, &file->reel, &file->keep, error))
        return false;
    const LayerFileInfo info = layer_file_info(file->layers);
    const rt_settings *settings = &file->reel.recipe.settings;
    return (info.width == settings->width && info.height == settings->height) ||
           fail(error, RT_ERROR_INPUT, "its size is not that in its record");
}

bool reel_file_read_films(ReelFile *file, uint32_t threads, rt_error *error) {
    if (!reel_allocate(&file->reel, error))
        return false;
    FilmChannels channels;
    list_channels(&file->reel, file->keep, &channels);
    if (!layer_file_read(file->layers, channels.items, channels.count, threads, error))
        return false;
    char actual[9];
    format_checksum(layer_file_text(file->layers, RECORD_ATTRIBUTE), &channels,
                    reel_pixel_count(&file->reel), actual);
    const char *stated = layer_file_text(file->layers, CHECKSUM_ATTRIBUTE);
    return (stated && strcmp(stated, actual) == 0) ||
           fail(error, RT_ERROR_INPUT, "it is damaged: its checksum is wrong");
}

void reel_file_close(ReelFile *file) {
    reel_free(&file->reel);
    layer_file_close(file->layers);
    free(file->content.data);
}
