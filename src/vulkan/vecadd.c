#include "vulkan/vecadd.h"

#include "base/memory.h"
#include "vulkan/commands.h"

enum { WORKGROUP_SIZE = 256, LANES = 4, FLOATS_PER_GROUP = WORKGROUP_SIZE * LANES };

extern const Spirv vecadd_spirv;

const GpuShader vecadd_shader = {
    .name = "vecadd",
    .spirv = &vecadd_spirv,
    .workgroup_size = {WORKGROUP_SIZE, 1, 1},
    .bindings = {[VECTOR_A] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                 [VECTOR_B] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                 [VECTOR_C] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
    .binding_count = VECTOR_COUNT,
    .push_size = sizeof(VecaddPush),
    .constant_count = 1,
};

static uint32_t divide_rounding_up(size_t count, size_t divisor) {
    return (uint32_t)((count + divisor - 1) / divisor);
}

size_t vecadd_max_length(const Gpu *gpu) {
    const Adapter *adapter = gpu->adapter;
    const uint64_t byte_limits[] = {
        adapter->limits.maxStorageBufferRange,
        adapter->limits.maxComputeWorkGroupCount[0] * sizeof(float[FLOATS_PER_GROUP]),
        adapter->info.memory_bytes / 2 / VECTOR_COUNT, // Other programs need memory too.
    };
    uint64_t bytes = 1 << 30; // The largest allocation that every device allows.
    for (size_t i = 0; i < COUNT_OF(byte_limits); i++)
        if (byte_limits[i] < bytes)
            bytes = byte_limits[i];
    return bytes / sizeof(float[FLOATS_PER_GROUP]) * FLOATS_PER_GROUP;
}

bool vecadd_create(Gpu *gpu, rt_vector_op op, size_t length, Vecadd *vecadd, rt_error *error) {
    *vecadd = (Vecadd){0};
    const uint32_t operation = op;
    if (!gpu_pipeline_create(gpu, &vecadd_shader, &operation, &vecadd->pipeline, error))
        return false;
    const uint64_t size = divide_rounding_up(length, LANES) * sizeof(float[LANES]);
    for (uint32_t i = 0; i < VECTOR_COUNT; i++) {
        if (!gpu_buffer_create(gpu, size, &vecadd->vectors[i], error)) {
            vecadd_destroy(gpu, vecadd);
            return false;
        }
        gpu_pipeline_bind(gpu, &vecadd->pipeline, i, &vecadd->vectors[i]);
    }
    return true;
}

void vecadd_destroy(Gpu *gpu, Vecadd *vecadd) {
    gpu_pipeline_destroy(gpu, &vecadd->pipeline);
    for (uint32_t i = 0; i < VECTOR_COUNT; i++)
        gpu_buffer_destroy(gpu, &vecadd->vectors[i]);
}

bool vecadd_run(Gpu *gpu, const Vecadd *vecadd, size_t length, float scalar, double *device_ms,
                rt_error *error) {
    if (!gpu_begin(gpu, error))
        return false;
    const VecaddPush push = {divide_rounding_up(length, LANES), scalar};
    gpu_record_dispatch(gpu, &vecadd->pipeline, &push, divide_rounding_up(length, FLOATS_PER_GROUP),
                        1, 1);
    return gpu_submit(gpu, device_ms, error);
}
