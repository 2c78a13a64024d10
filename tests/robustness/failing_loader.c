#include "robustness/failing_loader.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "vulkan/api.h"
#include "vulkan/spirv.h"

extern const Spirv idle_spirv;

long vulkan_countdown;
const char *failed_vulkan_call;

#define ALL_FUNCTIONS(X) X(CreateInstance) VULKAN_FUNCTIONS(X)

// The functions that have a result take only integers and pointers, each of which is passed as one
// word. So one signature serves them all, and those that rt may use in future.
#define WORDS size_t a, size_t b, size_t c, size_t d, size_t e, size_t f, size_t g, size_t h
#define PASS a, b, c, d, e, f, g, h
typedef VkResult Call(WORDS);

static bool fails_now(const char *name) {
    const char *doomed = getenv("FAILING_VULKAN_CALL");
    if (--vulkan_countdown != 0 && !(doomed && strcmp(doomed, name) == 0))
        return false;
    failed_vulkan_call = name;
    return true;
}

// A wait is made even if it is to fail: a device that is really lost has nothing left running.
#define DEFINE_WRAPPER(name)                                                                       \
    static PFN_vkVoidFunction real_##name;                                                         \
    static VkResult wrap_##name(WORDS) {                                                           \
        if (!fails_now("vk" #name))                                                                \
            return ((Call *)real_##name)(PASS);                                                    \
        if (strstr(#name, "Wait"))                                                                 \
            ((Call *)real_##name)(PASS);                                                           \
        return VK_ERROR_DEVICE_LOST;                                                               \
    }
ALL_FUNCTIONS(DEFINE_WRAPPER)

static void describe_as_hardware(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *all) {
    ((PFN_vkGetPhysicalDeviceProperties2)real_GetPhysicalDeviceProperties2)(device, all);
    all->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
}

static VkResult create_idle_shader(VkDevice device, const VkShaderModuleCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    const VkShaderModuleCreateInfo idle = {
        .sType = info->sType, .codeSize = idle_spirv.size, .pCode = idle_spirv.words};
    return wrap_CreateShaderModule((size_t)device, (size_t)&idle, (size_t)allocator, (size_t)module,
                                   0, 0, 0, 0);
}

static bool has_result(const char *name) {
    static const char *const without[] = {"vkCmd", "vkDestroy", "vkFree",
                                          "vkGet", "vkUnmap",   "vkUpdate"};
    for (size_t i = 0; i < sizeof without / sizeof *without; i++)
        if (strncmp(name, without[i], strlen(without[i])) == 0)
            return strstr(name, "Results") != NULL;
    return true;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    const PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    PFN_vkVoidFunction real = find(instance, name), wrapper = NULL;
#define CHOOSE_WRAPPER(function)                                                                   \
    if (strcmp(name, "vk" #function) == 0) {                                                       \
        real_##function = real;                                                                    \
        wrapper = (PFN_vkVoidFunction)wrap_##function;                                             \
    }
    ALL_FUNCTIONS(CHOOSE_WRAPPER)
    if (strcmp(name, "vkGetPhysicalDeviceProperties2") == 0)
        return (PFN_vkVoidFunction)describe_as_hardware;
    if (strcmp(name, "vkCreateShaderModule") == 0)
        return (PFN_vkVoidFunction)create_idle_shader;
    return real && wrapper && has_result(name) ? wrapper : real;
}
