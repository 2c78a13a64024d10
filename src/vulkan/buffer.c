#include "vulkan/buffer.h"

#include "vulkan/gpu.h"

enum { TRANSFER_USAGE = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT };

typedef struct {
    VkBufferUsageFlags usage;
    VkMemoryAllocateFlags allocation;
    VkMemoryPropertyFlags required, preferred;
} BufferKind;

static double mebibytes(uint64_t bytes) {
    return (double)bytes / (1 << 20);
}

// Drivers list the faster types first, and Vulkan promises one with the required flags.
static uint32_t choose_memory_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed,
                                   const BufferKind *kind) {
    uint32_t acceptable = VK_MAX_MEMORY_TYPES;
    for (uint32_t type = 0; type < memory->memoryTypeCount; type++) {
        const VkMemoryPropertyFlags flags = memory->memoryTypes[type].propertyFlags;
        if (!(allowed >> type & 1) || (flags & kind->required) != kind->required)
            continue;
        if ((flags & kind->preferred) == kind->preferred)
            return type;
        if (type < acceptable)
            acceptable = type;
    }
    return acceptable;
}

static bool create_and_bind(Gpu *gpu, const BufferKind *kind, GpuBuffer *buffer, rt_error *error) {
    const VkBufferCreateInfo description = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer->size, .usage = kind->usage};
    if (!GPU_CREATE(gpu, error, CreateBuffer, &description, &buffer->handle))
        return false;

    VkMemoryRequirements needs;
    gpu->vk->GetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = kind->allocation};
    const VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &flags,
        .allocationSize = needs.size,
        .memoryTypeIndex = choose_memory_type(&gpu->adapter->memory, needs.memoryTypeBits, kind)};
    return GPU_CREATE(gpu, error, AllocateMemory, &allocation, &buffer->memory) &&
           GPU_CALL(gpu, error, BindBufferMemory, buffer->handle, buffer->memory, 0);
}

// Some drivers would accept more than they can hold, and fail later or swap.
static bool check_room(const Gpu *gpu, uint64_t size, rt_error *error) {
    const uint64_t heap = gpu->adapter->info.memory_bytes;
    if (size > heap - gpu->allocated_bytes)
        return fail(error, RT_ERROR_MEMORY, "it has %.0f MiB, of which %.0f are in use",
                    mebibytes(heap), mebibytes(gpu->allocated_bytes));
    if (size > gpu->adapter->max_allocation_size)
        return fail(error, RT_ERROR_MEMORY, "it allows %.0f MiB in one piece",
                    mebibytes(gpu->adapter->max_allocation_size));
    return true;
}

bool gpu_buffer_create(Gpu *gpu, uint64_t size, GpuBuffer *buffer, rt_error *error) {
    const BufferKind kind = {.usage = TRANSFER_USAGE | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                             .allocation = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
                             .required = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    *buffer = (GpuBuffer){.size = size};
    if (!check_room(gpu, size, error) || !create_and_bind(gpu, &kind, buffer, error)) {
        gpu_buffer_destroy(gpu, buffer);
        return fail_within(error, "cannot allocate %.0f MiB on %s", mebibytes(size),
                           gpu->adapter->info.name);
    }
    const VkBufferDeviceAddressInfo query = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                             .buffer = buffer->handle};
    buffer->address = gpu->vk->GetBufferDeviceAddress(gpu->device, &query);
    gpu->allocated_bytes += size;
    return true;
}

bool gpu_staging_buffer_create(Gpu *gpu, uint64_t size, GpuBuffer *buffer, rt_error *error) {
    // The host reads uncached memory many times more slowly.
    const BufferKind kind = {.usage = TRANSFER_USAGE,
                             .required = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                             .preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    *buffer = (GpuBuffer){.size = size};
    void *mapped = NULL;
    if (!create_and_bind(gpu, &kind, buffer, error) ||
        !GPU_CALL(gpu, error, MapMemory, buffer->memory, 0, VK_WHOLE_SIZE, 0, &mapped)) {
        gpu_buffer_destroy(gpu, buffer);
        return false;
    }
    buffer->mapped = mapped;
    return true;
}

void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer) {
    if (buffer->address)
        gpu->allocated_bytes -= buffer->size;
    gpu->vk->DestroyBuffer(gpu->device, buffer->handle, NULL);
    gpu->vk->FreeMemory(gpu->device, buffer->memory, NULL);
    *buffer = (GpuBuffer){0};
}
