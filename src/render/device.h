#pragma once

#include <rt/rt.h>

#include "vulkan/gpu.h"
#include "vulkan/instance.h"

struct rt_device {
    rt_device_info info;
    VulkanInstance *instance; // NULL for the CPU.
    Gpu *gpu;                 // NULL for the CPU.
};
