// Checks of what the host declares against the SPIR-V itself.
#pragma once

#include "vulkan/pipeline.h"

// Bindings, push-constant size, specialization constants and workgroup size.
bool shader_matches_spirv(const GpuShader *shader, rt_error *error);

enum { PUSH_CONSTANTS = -1 };

// The members of the block at `binding`, or of PUSH_CONSTANTS, lie at exactly these offsets.
// A struct inside the block stands for its own members; an array is one member.
bool block_has_offsets(const GpuShader *shader, int binding, const size_t *offsets, size_t count,
                       rt_error *error);

// The elements of an array that a block reaches by address. A scalar has no members.
typedef struct {
    const char *name;
    size_t stride;
    const size_t *offsets;
    size_t count;
} ElementLayout;

// The block holds the addresses of exactly these arrays, in this order.
bool block_points_to(const GpuShader *shader, int binding, const ElementLayout *arrays,
                     size_t count, rt_error *error);
