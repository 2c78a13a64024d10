#include "vulkan/api.h"

bool vulkan_api_load(VulkanApi *vk, PFN_vkGetInstanceProcAddr find, VkInstance instance) {
    bool complete = true;
#define LOAD(name)                                                                                 \
    vk->name = (PFN_vk##name)find(instance, "vk" #name);                                           \
    complete &= vk->name != NULL;
    VULKAN_FUNCTIONS(LOAD)
#undef LOAD
    return complete;
}

static const char *result_name(VkResult result) {
#define NAME(value)                                                                                \
    case value: return #value
    switch (result) {
        NAME(VK_ERROR_OUT_OF_HOST_MEMORY);
        NAME(VK_ERROR_OUT_OF_DEVICE_MEMORY);
        NAME(VK_ERROR_INITIALIZATION_FAILED);
        NAME(VK_ERROR_DEVICE_LOST);
        NAME(VK_ERROR_MEMORY_MAP_FAILED);
        NAME(VK_ERROR_LAYER_NOT_PRESENT);
        NAME(VK_ERROR_EXTENSION_NOT_PRESENT);
        NAME(VK_ERROR_FEATURE_NOT_PRESENT);
        NAME(VK_ERROR_TOO_MANY_OBJECTS);
        NAME(VK_ERROR_OUT_OF_POOL_MEMORY);
        NAME(VK_ERROR_UNKNOWN);
    default: return "VkResult";
    }
#undef NAME
}

bool vulkan_check(VkResult result, const char *call, rt_error *error) {
    if (result >= VK_SUCCESS)
        return true;
    const bool out_of_memory =
        result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return fail(error, out_of_memory ? RT_ERROR_MEMORY : RT_ERROR_DEVICE, "%s failed: %s (%d)",
                call, result_name(result), result);
}
