// Radiance HDR. A pixel is three 8-bit mantissas and one shared exponent. In a coded row each of
// the four is stored on its own, as runs and stretches of literal bytes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    RGBE_EXPONENT_BIAS = 128 + 8, // value = mantissa * 2^(exponent - bias)
    RGBE_CODED_ROW_MARK = 2,      // Twice, then the width in two bytes.
    RGBE_RUN_FLAG = 128,          // A count above it is a run; up to it, of literal bytes.
    RGBE_LONGEST_RUN = 127,
};

static inline bool rgbe_can_code_rows(size_t width) {
    return width >= 8 && width < 0x8000;
}
