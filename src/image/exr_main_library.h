// OpenEXR's main library reads the lossy codings that OpenEXRCore 3.1 cannot: DWAA, DWAB, B44 and
// subsampled chroma. It is C++, and linking it would add over a millisecond to every start, so its
// C interface is opened only when such a file is met.
#pragma once

#include "image/bitmap.h"

// Fills `rgb`, and `alpha` if that is set, of a bitmap that already has the file's size.
bool exr_main_library_decode(const uint8_t *data, size_t size, Bitmap *bitmap, rt_error *error);
