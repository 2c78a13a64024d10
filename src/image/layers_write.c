// OpenEXRCore writes the header and the chunk table. The chunks' ZIP coding is done here, because
// libdeflate is several times as fast as the zlib that it would use.
#include <libdeflate.h>
#include <string.h>

#include "base/memory.h"
#include "image/bands.h"
#include "image/exr_core.h"
#include "image/layers.h"

enum { ZIP_CHUNK_ROWS = 16, SAMPLE_BYTES = 4 };

typedef struct {
    const Layers *layers;
    Channel *channels; // Sorted by name, as a file stores them.
    exr_context_t context;
    Output *output;
    ARRAY(uint8_t) held; // The chunk table is filled in last, so a pipe gets the file only then.
    bool output_failed;
    rt_error output_error;
} Writer;

static bool hold(Writer *writer, const void *data, size_t size, size_t offset, rt_error *error) {
    if (offset + size > writer->held.count &&
        !array_extend(&writer->held, offset + size - writer->held.count, error))
        return false;
    memcpy(writer->held.items + offset, data, size);
    return true;
}

static int64_t write_bytes(exr_const_context_t context, void *user, const void *data, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    Writer *writer = user;
    rt_error *error = &writer->output_error;
    const bool written =
        size == 0 || (output_can_seek(writer->output)
                          ? output_write_at(writer->output, offset, data, size, error)
                          : hold(writer, data, size, offset, error));
    writer->output_failed |= !written;
    return written ? (int64_t)size : -1;
}

static bool check(const Writer *writer, exr_result_t result, rt_error *error) {
    if (!writer->output_failed)
        return openexr_check(result, error) ||
               fail_within(error, "cannot write %s", writer->output->path);
    *error = writer->output_error;
    return false;
}

static exr_result_t write_header(const Writer *writer) {
    const Layers *layers = writer->layers;
    exr_context_t context = writer->context;
    int part = 0;
    exr_result_t result = exr_set_longname_support(context, true);
    if (!result)
        result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr_initialize_required_attr_simple(context, part, (int32_t)layers->width,
                                                     (int32_t)layers->height, EXR_COMPRESSION_ZIP);
    for (size_t i = 0; !result && i < layers->channel_count; i++) {
        const Channel *channel = &layers->channels[i];
        result = exr_add_channel(context, part, channel->name,
                                 channel->is_integer ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    }
    for (size_t i = 0; !result && i < layers->attribute_count; i++)
        result = exr_attr_set_string(context, part, layers->attributes[i].name,
                                     layers->attributes[i].text);
    return result ? result : exr_write_header(context);
}

// Row by row, and within a row channel by channel. Gives the size.
static size_t gather_chunk(const Writer *writer, size_t chunk, uint8_t *raw) {
    const Layers *layers = writer->layers;
    const size_t width = layers->width, top = chunk * ZIP_CHUNK_ROWS;
    uint8_t *out = raw;
    for (size_t y = top; y < top + ZIP_CHUNK_ROWS && y < layers->height; y++)
        for (size_t c = 0; c < layers->channel_count; c++) {
            const size_t step = writer->channels[c].stride * SAMPLE_BYTES;
            const uint8_t *row = (const uint8_t *)writer->channels[c].samples + y * width * step;
            for (size_t x = 0; x < width; x++, out += SAMPLE_BYTES)
                memcpy(out, row + x * step, SAMPLE_BYTES);
        }
    return (size_t)(out - raw);
}

// The even bytes, then the odd ones, each as 128 plus its difference from the one before.
static void predict(const uint8_t *raw, size_t size, uint8_t *restrict out) {
    const size_t half_size = size / 2;
    out[0] = raw[0];
    out[half_size] = (uint8_t)(128 + raw[1] - raw[size - 2]);
    for (size_t i = 1; i < half_size; i++) {
        out[i] = (uint8_t)(128 + raw[2 * i] - raw[2 * i - 2]);
        out[half_size + i] = (uint8_t)(128 + raw[2 * i + 1] - raw[2 * i - 1]);
    }
}

// `buffer` has room for the chunk twice.
static bool encode_chunk(void *context, size_t chunk, uint8_t *buffer, size_t *size,
                         rt_error *error) {
    if (((const Writer *)context)->layers->uncompressed) {
        *size = gather_chunk(context, chunk, buffer);
        return true;
    }
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor)
        return fail(error, RT_ERROR_MEMORY, "out of memory while encoding an OpenEXR image");
    const size_t raw_size = gather_chunk(context, chunk, buffer);
    predict(buffer, raw_size, buffer + raw_size);
    *size = libdeflate_zlib_compress(compressor, buffer + raw_size, raw_size, buffer, raw_size - 1);
    libdeflate_free_compressor(compressor);
    // A chunk that does not shrink is stored as it is; readers tell by its size.
    if (*size == 0)
        *size = gather_chunk(context, chunk, buffer);
    return true;
}

static bool write_chunk(void *context, size_t chunk, const uint8_t *data, size_t size,
                        rt_error *error) {
    const Writer *writer = context;
    const int top = (int)chunk * ZIP_CHUNK_ROWS;
    return check(writer, exr_write_scanline_chunk(writer->context, 0, top, data, size), error);
}

static bool write_file(Writer *writer, uint32_t threads, rt_error *error) {
    const Layers *layers = writer->layers;
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = openexr_stay_silent;
    setup.user_data = writer;
    setup.write_fn = write_bytes;
    if (!check(writer, exr_start_write(&writer->context, "output", EXR_WRITE_FILE_DIRECTLY, &setup),
               error))
        return false;
    const size_t row_bytes = layers->width * layers->channel_count * SAMPLE_BYTES;
    const Bands chunks = {.count = (layers->height + ZIP_CHUNK_ROWS - 1) / ZIP_CHUNK_ROWS,
                          .buffer_bytes = 2 * row_bytes * ZIP_CHUNK_ROWS,
                          .encode = encode_chunk,
                          .write = write_chunk,
                          .context = writer};
    const bool written =
        check(writer, write_header(writer), error) && bands_write(&chunks, threads, error);
    const exr_result_t finished = exr_finish(&writer->context);
    return written && check(writer, finished, error) &&
           output_write(writer->output, writer->held.items, writer->held.count, error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Channel *)a)->name, ((const Channel *)b)->name);
}

bool layers_write(const Layers *layers, Output *output, uint32_t threads, rt_error *error) {
    Writer writer = {.layers = layers, .output = output};
    writer.channels = ALLOCATE(Channel, layers->channel_count, error);
    if (!writer.channels)
        return false;
    memcpy(writer.channels, layers->channels, layers->channel_count * sizeof(Channel));
    qsort(writer.channels, layers->channel_count, sizeof(Channel), compare_names);
    const bool written = write_file(&writer, threads, error);
    free(writer.held.items);
    free(writer.channels);
    return written;
}
