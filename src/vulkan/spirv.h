#pragma once

#include <stddef.h>
#include <stdint.h>

// A compiled shader. CMake's embed_shader() defines `const Spirv NAME_spirv` for NAME.comp.
typedef struct {
    const uint32_t *words;
    size_t size; // In bytes.
} Spirv;
