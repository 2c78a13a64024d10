// Encoding a picture on all cores while writing it in order, in a little memory that stays cached.
#pragma once

#include "base/output.h"

typedef struct {
    size_t count;
    size_t buffer_bytes;
    // Called on any thread. Fills the start of `buffer` and sets `*size`.
    bool (*encode)(void *context, size_t band, uint8_t *buffer, size_t *size, rt_error *error);
    // Called for one band at a time, in order.
    bool (*write)(void *context, size_t band, const uint8_t *data, size_t size, rt_error *error);
    void *context;
} Bands;

bool bands_write(const Bands *bands, uint32_t threads, rt_error *error);

// The usual case: a header, then rows that are each encoded on their own.
typedef struct {
    const char *header;
    size_t count;
    size_t buffer_bytes; // What `encode` may touch for one row.
    // Called on any thread. Gives the end of what it wrote.
    uint8_t *(*encode)(const void *context, size_t row, uint8_t *buffer);
    const void *context;
} Rows;

bool rows_write(const Rows *rows, Output *output, uint32_t threads, rt_error *error);
