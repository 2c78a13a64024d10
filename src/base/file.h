// Reading whole files.
#pragma once

#include "base/error.h"

typedef struct {
    uint8_t *data; // Release with free().
    size_t size;
} Bytes;

// Reads a regular file; a folder, device or pipe is refused. A zero byte follows the content.
// The error names the path.
bool file_read(const char *path, Bytes *content, rt_error *error);
