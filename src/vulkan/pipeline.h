// Compute shaders, and the buffers that they bind.
#pragma once

#include "vulkan/gpu.h"
#include "vulkan/spirv.h"

enum { MAX_BINDINGS = 4, MAX_SPECIALIZATION_CONSTANTS = 64 };

// What the host expects of a shader. tests/vulkan/test_reflection.c holds the SPIR-V to it.
typedef struct {
    const char *name;
    const Spirv *spirv;
    uint32_t workgroup_size[3];
    VkDescriptorType bindings[MAX_BINDINGS]; // Of set 0: uniform or storage buffers.
    uint32_t binding_count;
    uint32_t push_size;      // In bytes.
    uint32_t constant_count; // Specialization constants: 32 bits each, numbered from 0.
} GpuShader;

// All zero is no pipeline.
typedef struct {
    const GpuShader *shader;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet descriptors;
    VkPipeline handle;
} GpuPipeline;

// `constants` has a value for each specialization constant; a bool is 0 or 1.
bool gpu_pipeline_create(Gpu *gpu, const GpuShader *shader, const uint32_t *constants,
                         GpuPipeline *pipeline, rt_error *error);

// Leaves `pipeline` all zero, as a failed create does.
void gpu_pipeline_destroy(Gpu *gpu, GpuPipeline *pipeline);

// Sets a binding to the whole of `buffer`, until it is set again. Not while recording commands.
void gpu_pipeline_bind(Gpu *gpu, GpuPipeline *pipeline, uint32_t binding, const GpuBuffer *buffer);
