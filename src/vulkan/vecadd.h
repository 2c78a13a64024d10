// The host's side of shaders/vecadd.comp.
#pragma once

#include "vulkan/pipeline.h"

enum { VECTOR_A, VECTOR_B, VECTOR_C, VECTOR_COUNT };

typedef struct {
    uint32_t vec4_count;
    float scalar;
} VecaddPush;

extern const GpuShader vecadd_shader;

typedef struct {
    GpuPipeline pipeline;
    GpuBuffer vectors[VECTOR_COUNT];
} Vecadd;

// The longest vectors that this device can bind, hold and cover with one dispatch.
size_t vecadd_max_length(const Gpu *gpu);

// Room for `length` floats in each vector.
bool vecadd_create(Gpu *gpu, rt_vector_op op, size_t length, Vecadd *vecadd, rt_error *error);
void vecadd_destroy(Gpu *gpu, Vecadd *vecadd);

// One pass over the first `length` floats.
bool vecadd_run(Gpu *gpu, const Vecadd *vecadd, size_t length, float scalar, double *device_ms,
                rt_error *error);
