// zlib streams, compressed on all cores.
#pragma once

#include "base/file.h"

// `size` is at least 1. Favours speed. The bytes do not depend on `threads`. False if memory runs
// out.
bool deflate_parallel(const uint8_t *data, size_t size, uint32_t threads, Bytes *stream);
