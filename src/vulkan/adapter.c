#include "vulkan/adapter.h"

#include <stdio.h>

#include "base/memory.h"

static bool has_required_features(const VulkanApi *vk, VkPhysicalDevice handle) {
    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(handle, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_2)
        return false;

    VkPhysicalDeviceVulkan12Features version_1_2 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &version_1_2};
    vk->GetPhysicalDeviceFeatures2(handle, &features);
    return version_1_2.bufferDeviceAddress;
}

static bool find_compute_queue(const VulkanApi *vk, Adapter *adapter) {
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vk->GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) && families[i].timestampValidBits) {
            adapter->queue_family = i;
            adapter->timestamp_bits = families[i].timestampValidBits;
            return true;
        }
    }
    return false;
}

static void read_properties(const VulkanApi *vk, Adapter *adapter) {
    VkPhysicalDeviceVulkan12Properties version_1_2 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties version_1_1 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &version_1_2};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &version_1_1};
    vk->GetPhysicalDeviceProperties2(adapter->handle, &all);

    adapter->type = all.properties.deviceType;
    adapter->limits = all.properties.limits;
    adapter->max_allocation_size = version_1_1.maxMemoryAllocationSize;

    rt_device_info *info = &adapter->info;
    info->backend = RT_BACKEND_VULKAN;
    info->software = adapter->type == VK_PHYSICAL_DEVICE_TYPE_CPU;
    snprintf(info->name, sizeof info->name, "%s", all.properties.deviceName);
    snprintf(info->driver, sizeof info->driver, "%.100s %.150s", version_1_2.driverName,
             version_1_2.driverInfo);
}

static uint64_t largest_device_heap(const VkPhysicalDeviceMemoryProperties *memory) {
    uint64_t largest = 0;
    for (uint32_t i = 0; i < memory->memoryHeapCount; i++) {
        const VkMemoryHeap heap = memory->memoryHeaps[i];
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) && heap.size > largest)
            largest = heap.size;
    }
    return largest;
}

bool adapter_describe(const VulkanApi *vk, VkPhysicalDevice handle, Adapter *adapter) {
    *adapter = (Adapter){.handle = handle};
    if (!has_required_features(vk, handle) || !find_compute_queue(vk, adapter))
        return false;
    read_properties(vk, adapter);
    vk->GetPhysicalDeviceMemoryProperties(handle, &adapter->memory);
    adapter->info.memory_bytes = largest_device_heap(&adapter->memory);
    return true;
}

static int rank(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 0;
    default: return 1;
    }
}

bool adapter_is_better(const Adapter *a, const Adapter *b) {
    if (rank(a->type) != rank(b->type))
        return rank(a->type) > rank(b->type);
    return a->info.memory_bytes > b->info.memory_bytes;
}
