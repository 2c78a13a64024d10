// Files that a test makes. They live in one temporary folder, which goes when the program ends.
#pragma once

#include <stddef.h>

// The path of `name` in that folder; folders on the way are created. Valid until the end.
const char *scratch_path(const char *name);

// Both give the path of the file that they wrote.
const char *scratch_write(const char *name, const void *data, size_t size);
const char *scratch_write_text(const char *name, const char *text);
