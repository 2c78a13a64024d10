// Buffers, each with an allocation of its own. transfer.h packs many arrays into one.
#pragma once

#include "vulkan/api.h"

typedef struct Gpu Gpu;

// All zero is no buffer.
typedef struct {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint64_t size;
    uint64_t address; // For shaders. 0 for a staging buffer.
    uint8_t *mapped;  // For the host. NULL except for a staging buffer.
} GpuBuffer;

// Device-local memory with undefined content, usable as a storage buffer, as a uniform buffer and
// by address. `size` is above 0. Fails with RT_ERROR_MEMORY if the device cannot hold it.
bool gpu_buffer_create(Gpu *gpu, uint64_t size, GpuBuffer *buffer, rt_error *error);

// Host memory that the device can copy to and from.
bool gpu_staging_buffer_create(Gpu *gpu, uint64_t size, GpuBuffer *buffer, rt_error *error);

// Leaves `buffer` all zero, as a failed create does.
void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer);
