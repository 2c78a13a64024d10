// OpenEXRCore parses and decompresses. Its own unpacking swaps channels in some layouts (3.1), so
// the samples are copied out here.
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "image/decoders.h"
#include "image/exr_core.h"
#include "image/layers.h"

// PXR24 shortens floats before it deflates them; DWA may deflate one half for each 8x8 block.
enum { MAX_LOSSLESS_RATIO = 2 * MAX_DEFLATE_RATIO, MAX_LOSSY_RATIO = 128 * MAX_DEFLATE_RATIO };

struct LayerFile {
    const uint8_t *data;
    size_t size;
    exr_context_t context;
    LayerFileInfo info;
    const exr_attr_chlist_t *channels;
    exr_attr_box2i_t window;
    bool tiled;
    uint32_t chunk_width, chunk_height;
};

static int64_t read_bytes(exr_const_context_t context, void *user, void *buffer, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const LayerFile *file = user;
    if (offset >= file->size)
        return 0;
    const size_t count = size < file->size - offset ? size : file->size - offset;
    memcpy(buffer, file->data + offset, count);
    return (int64_t)count;
}

static int64_t query_size(exr_const_context_t context, void *user) {
    (void)context;
    return (int64_t)((const LayerFile *)user)->size;
}

static size_t sample_bytes(const exr_attr_chlist_entry_t *channel) {
    return channel->pixel_type == EXR_PIXEL_HALF ? 2 : 4;
}

// Of the channels before the one at `end`.
static size_t pixel_bytes(const LayerFile *file, const exr_attr_chlist_entry_t *end) {
    size_t bytes = 0;
    for (const exr_attr_chlist_entry_t *channel = file->channels->entries; channel < end; channel++)
        bytes += sample_bytes(channel);
    return bytes;
}

static const exr_attr_chlist_entry_t *channels_end(const LayerFile *file) {
    return file->channels->entries + file->channels->num_channels;
}

static const exr_attr_chlist_entry_t *find_channel(const LayerFile *file, const char *name) {
    for (int i = 0; i < file->channels->num_channels; i++)
        if (strcmp(file->channels->entries[i].name.str, name) == 0)
            return &file->channels->entries[i];
    return NULL;
}

// B44 leaves a file without halves uncompressed.
static bool needs_main_library(const LayerFile *file, exr_compression_t compression) {
    const bool b44 = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
    for (int i = 0; i < file->channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &file->channels->entries[i];
        if (channel->x_sampling != 1 || channel->y_sampling != 1 ||
            (b44 && channel->pixel_type == EXR_PIXEL_HALF))
            return true;
    }
    return compression >= EXR_COMPRESSION_DWAA;
}

static bool read_size(LayerFile *file, rt_error *error) {
    exr_compression_t compression;
    if (!openexr_check(exr_get_channels(file->context, 0, &file->channels), error) ||
        !openexr_check(exr_get_compression(file->context, 0, &compression), error) ||
        !openexr_check(exr_get_data_window(file->context, 0, &file->window), error))
        return false;
    if (file->channels->num_channels < 1)
        return fail(error, RT_ERROR_INPUT, "there are no channels");

    const bool lossy = needs_main_library(file, compression);
    const size_t most_bytes = file->size * (lossy ? MAX_LOSSY_RATIO : MAX_LOSSLESS_RATIO);
    const Claim claim = {(uint64_t)((int64_t)file->window.max.x - file->window.min.x + 1),
                         (uint64_t)((int64_t)file->window.max.y - file->window.min.y + 1),
                         most_bytes / pixel_bytes(file, channels_end(file))};
    file->info = (LayerFileInfo){(uint32_t)claim.width, (uint32_t)claim.height, lossy};
    return claim_check(claim, error);
}

static bool read_chunk_shape(LayerFile *file, rt_error *error) {
    exr_storage_t storage;
    if (!openexr_check(exr_get_storage(file->context, 0, &storage), error))
        return false;
    file->tiled = storage == EXR_STORAGE_TILED;
    if (!file->tiled && storage != EXR_STORAGE_SCANLINE)
        return fail(error, RT_ERROR_INPUT, "deep images are not supported");
    int32_t width = (int32_t)file->info.width, height = 0;
    const exr_result_t result = file->tiled
                                    ? exr_get_tile_sizes(file->context, 0, 0, 0, &width, &height)
                                    : exr_get_scanlines_per_chunk(file->context, 0, &height);
    file->chunk_width = (uint32_t)width;
    file->chunk_height = (uint32_t)height;
    return openexr_check(result, error) &&
           ((width > 0 && height > 0) || fail(error, RT_ERROR_INPUT, "the tiles have no size"));
}

static size_t chunk_columns(const LayerFile *file) {
    return (file->info.width - 1) / file->chunk_width + 1;
}

static size_t chunk_count(const LayerFile *file) {
    return chunk_columns(file) * ((file->info.height - 1) / file->chunk_height + 1);
}

static exr_result_t locate_chunk(const LayerFile *file, size_t index, exr_chunk_info_t *chunk) {
    const int column = (int)(index % chunk_columns(file)), row = (int)(index / chunk_columns(file));
    if (file->tiled)
        return exr_read_tile_chunk_info(file->context, 0, column, row, 0, 0, chunk);
    const int top = file->window.min.y + row * (int)file->chunk_height;
    return exr_read_scanline_chunk_info(file->context, 0, top, chunk);
}

static bool check_chunks(const LayerFile *file, rt_error *error) {
    if (chunk_count(file) > file->size / sizeof(uint64_t))
        return fail_truncated(error);
    for (size_t i = 0; i < chunk_count(file); i++) {
        exr_chunk_info_t chunk;
        const exr_result_t result = locate_chunk(file, i, &chunk);
        if (result == EXR_ERR_OUT_OF_MEMORY)
            return openexr_check(result, error);
        if (result || chunk.packed_size == 0 || chunk.data_offset + chunk.packed_size > file->size)
            return fail(error, RT_ERROR_INPUT, "chunk %zu is truncated or damaged", i);
    }
    return true;
}

LayerFile *layer_file_open(const uint8_t *data, size_t size, rt_error *error) {
    LayerFile *file = ALLOCATE(LayerFile, 1, error);
    if (!file)
        return NULL;
    *file = (LayerFile){.data = data, .size = size};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = openexr_stay_silent;
    setup.user_data = file;
    setup.read_fn = read_bytes;
    setup.size_fn = query_size;
    setup.flags = EXR_CONTEXT_FLAG_STRICT_HEADER | EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    if ((openexr_check(exr_start_read(&file->context, "input", &setup), error) ||
         fail_within(error, "the header is truncated or damaged")) &&
        read_size(file, error) && read_chunk_shape(file, error) && check_chunks(file, error))
        return file;
    layer_file_close(file);
    return NULL;
}

void layer_file_close(LayerFile *file) {
    if (file)
        exr_finish(&file->context);
    free(file);
}

LayerFileInfo layer_file_info(const LayerFile *file) {
    return file->info;
}

bool layer_file_has_channel(const LayerFile *file, const char *name) {
    return find_channel(file, name);
}

const char *layer_file_text(const LayerFile *file, const char *name) {
    const char *text = NULL;
    return exr_attr_get_string(file->context, 0, name, NULL, &text) ? NULL : text;
}

typedef struct {
    const LayerFile *file;
    const Channel *channels;
    size_t channel_count;
    atomic_int result;
} Reading;

typedef struct {
    const Reading *reading;
    size_t left, top;
} ChunkPlace;

static void copy_samples(const uint8_t *from, size_t bytes, size_t count, const Channel *channel,
                         size_t first_pixel) {
    const size_t stride = channel->stride;
    float *to = (float *)channel->samples + first_pixel * stride;
    for (size_t i = 0; i < count; i++, from += bytes) {
        if (bytes == sizeof(float))
            memcpy(&to[i * stride], from, sizeof(float));
        else
            to[i * stride] = imath_half_to_float((uint16_t)(from[0] | from[1] << 8));
    }
}

// A chunk is stored row by row, and within a row channel by channel.
static exr_result_t unpack_chunk(exr_decode_pipeline_t *pipeline) {
    const ChunkPlace *place = pipeline->decoding_user_data;
    const LayerFile *file = place->reading->file;
    const size_t width = (size_t)pipeline->chunk.width, height = (size_t)pipeline->chunk.height;
    const size_t row_bytes = width * pixel_bytes(file, channels_end(file));
    if (place->left + width > file->info.width || place->top + height > file->info.height ||
        row_bytes * height != pipeline->chunk.unpacked_size)
        return EXR_ERR_CORRUPT_CHUNK;

    for (size_t c = 0; c < place->reading->channel_count; c++) {
        const Channel *wanted = &place->reading->channels[c];
        const exr_attr_chlist_entry_t *stored = find_channel(file, wanted->name);
        const uint8_t *from =
            (const uint8_t *)pipeline->unpacked_buffer + width * pixel_bytes(file, stored);
        for (size_t y = 0; y < height; y++)
            copy_samples(from + y * row_bytes, sample_bytes(stored), width, wanted,
                         (place->top + y) * file->info.width + place->left);
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t decode_chunk(ChunkPlace *place, size_t index, exr_decode_pipeline_t *pipeline) {
    const LayerFile *file = place->reading->file;
    exr_chunk_info_t chunk;
    exr_result_t result = locate_chunk(file, index, &chunk);
    if (!result)
        result = exr_decoding_initialize(file->context, 0, &chunk, pipeline);
    if (!result)
        result = exr_decoding_choose_default_routines(file->context, 0, pipeline);
    if (result)
        return result;

    pipeline->decoding_user_data = place;
    pipeline->unpack_and_convert_fn = unpack_chunk;
    // Such a chunk is stored as it is, which the library overlooks for B44.
    if (chunk.packed_size == chunk.unpacked_size)
        pipeline->decompress_fn = NULL;
    else if (!pipeline->decompress_fn)
        return EXR_ERR_CORRUPT_CHUNK;
    return exr_decoding_run(file->context, 0, pipeline);
}

static void read_chunk(void *context, size_t index) {
    Reading *reading = context;
    if (reading->result)
        return;
    const LayerFile *file = reading->file;
    ChunkPlace place = {reading, index % chunk_columns(file) * file->chunk_width,
                        index / chunk_columns(file) * file->chunk_height};
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    const exr_result_t result = decode_chunk(&place, index, &pipeline);
    exr_decoding_destroy(file->context, &pipeline);
    if (result)
        reading->result = result;
}

bool layer_file_read(const LayerFile *file, const Channel *channels, size_t count, uint32_t threads,
                     rt_error *error) {
    if (file->info.needs_main_library)
        return fail(error, RT_ERROR_INPUT, "layers cannot be read from a lossy file");
    for (size_t i = 0; i < count; i++) {
        const exr_attr_chlist_entry_t *stored = find_channel(file, channels[i].name);
        if (!stored || (stored->pixel_type == EXR_PIXEL_UINT) != channels[i].is_integer)
            return fail(error, RT_ERROR_INPUT, "there is no %s channel named %s",
                        channels[i].is_integer ? "integer" : "floating-point", channels[i].name);
    }
    Reading reading = {.file = file, .channels = channels, .channel_count = count};
    parallel_for(threads, chunk_count(file), read_chunk, &reading);
    return openexr_check(reading.result, error);
}
