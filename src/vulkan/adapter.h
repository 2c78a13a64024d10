// A physical device: what it is, and what it allows.
#pragma once

#include "vulkan/api.h"

typedef struct {
    VkPhysicalDevice handle;
    rt_device_info info;
    VkPhysicalDeviceType type;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    uint64_t max_allocation_size;
    uint32_t queue_family;
    uint32_t timestamp_bits;
} Adapter;

// False unless the device has Vulkan 1.2, buffer addresses and a compute queue with timestamps.
bool adapter_describe(const VulkanApi *vk, VkPhysicalDevice handle, Adapter *adapter);

// Discrete before integrated before software; then by memory.
bool adapter_is_better(const Adapter *a, const Adapter *b);
