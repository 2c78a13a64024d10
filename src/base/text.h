// Text that came from users and their files.
#pragma once

#include <stdarg.h>

#include "base/error.h"

// vsnprintf, with '?' in place of control characters and of bytes that are not UTF-8, so that the
// line is safe on a terminal and in JSON.
void text_format_line(char *line, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

// Whether `path` ends in `extension` (such as ".png"), in any letter case.
bool text_has_extension(const char *path, const char *extension);

// Where a file's text begins, after any UTF-8 byte order mark. Refuses UTF-16.
const char *text_start(const uint8_t *data, size_t size, rt_error *error);
