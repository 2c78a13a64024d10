// EXT_meshopt_compression, and the part of KHR_meshopt_compression that is the same.
#pragma once

#include "import/gltf/document.h"

// `extension` is the buffer view's object for it.
bool meshopt_decompress(const json_t *extension, Span compressed, Bytes *result, rt_error *error);
