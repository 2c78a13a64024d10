#include <stdio.h>
#include <string.h>

#include "image/bands.h"
#include "image/image.h"
#include "image/radiance.h"
#include "image/writers.h"

enum { SHORTEST_USEFUL_RUN = 4 };

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

// Rounds to nearest. NaN and negative values give 0; infinity gives the largest value.
static void encode_pixel(const float *rgb, uint8_t *rgbe, size_t stride) {
    const float least = 0x1p-110f, most = 0x1.fep126f;
    float clamped[3], peak = 0;
    for (size_t c = 0; c < 3; c++) {
        clamped[c] = rgb[c] > least ? (rgb[c] < most ? rgb[c] : most) : 0;
        peak = clamped[c] > peak ? clamped[c] : peak;
    }
    // The float exponent of the peak once that is rounded to 8 bits, so that 256 cannot arise.
    const uint32_t exponent = ((FloatBits){peak}.bits + (1u << 15)) >> 23;
    const float scale = (FloatBits){.bits = (2 * 127 + 7 - exponent) << 23}.value;
    for (size_t c = 0; c < 3; c++)
        rgbe[c * stride] = peak > 0 ? (uint8_t)(((int)(2 * scale * clamped[c]) + 1) / 2) : 0;
    rgbe[3 * stride] = peak > 0 ? (uint8_t)(exponent + RGBE_EXPONENT_BIAS - 127 - 7) : 0;
}

static uint8_t *put_literals(const uint8_t *bytes, const uint8_t *end, uint8_t *out) {
    while (bytes < end) {
        const size_t count = end - bytes < RGBE_RUN_FLAG ? (size_t)(end - bytes) : RGBE_RUN_FLAG;
        *out++ = (uint8_t)count;
        out = mempcpy(out, bytes, count);
        bytes += count;
    }
    return out;
}

static uint8_t *code_runs(const uint8_t *bytes, size_t count, uint8_t *out) {
    const uint8_t *pending = bytes, *end = bytes + count;
    while (end - bytes >= SHORTEST_USEFUL_RUN) {
        if (memcmp(bytes, (const uint8_t[]){*bytes, *bytes, *bytes, *bytes}, SHORTEST_USEFUL_RUN) !=
            0) {
            bytes++;
            continue;
        }
        int run = SHORTEST_USEFUL_RUN;
        while (run < RGBE_LONGEST_RUN && bytes + run < end && bytes[run] == *bytes)
            run++;
        out = put_literals(pending, bytes, out);
        *out++ = (uint8_t)(RGBE_RUN_FLAG + run);
        *out++ = *bytes;
        pending = bytes += run;
    }
    return put_literals(pending, end, out);
}

// Coding adds at most a byte to every 128, and a few to a row.
static size_t coded_row_bytes(size_t width) {
    return 5 * width + 8;
}

static uint8_t *encode_row(const void *context, size_t y, uint8_t *out) {
    const rt_image *image = context;
    const float *rgba = image_row(image, y);
    const size_t width = image->width;
    const bool coded = rgbe_can_code_rows(width);
    uint8_t *planes = out + coded_row_bytes(width);
    for (size_t x = 0; x < width; x++)
        encode_pixel(&rgba[4 * x], coded ? &planes[x] : &out[4 * x], coded ? width : 1);
    if (!coded)
        return out + 4 * width;

    const uint8_t mark[] = {RGBE_CODED_ROW_MARK, RGBE_CODED_ROW_MARK, (uint8_t)(width >> 8),
                            (uint8_t)width};
    out = mempcpy(out, mark, sizeof mark);
    for (size_t c = 0; c < 4; c++)
        out = code_runs(&planes[c * width], width, out);
    return out;
}

bool write_radiance(const rt_image *image, const rt_save_options *options, Output *output,
                    rt_error *error) {
    char header[80];
    snprintf(header, sizeof header, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %u +X %u\n",
             image->height, image->width);
    const size_t width = image->width;
    const Rows rows = {header, image->height, coded_row_bytes(width) + 4 * width, encode_row,
                       image};
    return rows_write(&rows, output, options->threads, error);
}
