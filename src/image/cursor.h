// Reading the text and bytes of an image file without running past its end.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at, *end;
} Cursor;

static inline size_t cursor_left(const Cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

// The next `count` bytes, or NULL if there are fewer.
static inline const uint8_t *cursor_take(Cursor *cursor, size_t count) {
    if (count > cursor_left(cursor))
        return NULL;
    cursor->at += count;
    return cursor->at - count;
}

// Steps over the next byte if it is `byte`.
static inline bool cursor_accept(Cursor *cursor, uint8_t byte) {
    return cursor->at < cursor->end && *cursor->at == byte && cursor_take(cursor, 1);
}

// Reads a run of decimal digits. False if there is none; a huge number becomes UINT32_MAX.
static inline bool cursor_number(Cursor *cursor, uint64_t *number) {
    const uint8_t *start = cursor->at;
    uint64_t value = 0;
    for (; cursor->at < cursor->end && *cursor->at >= '0' && *cursor->at <= '9'; cursor->at++) {
        value = 10 * value + (uint64_t)(*cursor->at - '0');
        value = value < UINT32_MAX ? value : UINT32_MAX;
    }
    *number = value;
    return cursor->at != start;
}
