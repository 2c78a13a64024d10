// Rows of numbers in memory, as a buffer view or a decoder holds them.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The file's own codes.
typedef enum {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126,
} ComponentType;

typedef struct {
    const uint8_t *data; // Of any alignment. NULL stands for zeros.
    size_t count, stride;
    ComponentType type;
    uint32_t width; // Components in each element.
} Elements;
