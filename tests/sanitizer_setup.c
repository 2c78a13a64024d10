// Part of every program in a sanitized build: keeps Vulkan's own leaks out of the reports.

#define EXPORTED __attribute__((visibility("default")))

// The loader unloads drivers and layers with their instance. What their globals pointed to would
// then count as leaked, by a module that no suppression can name.
EXPORTED int dlclose(void *library) {
    (void)library;
    return 0;
}

// Synchronization validation leaks its record of a queue, and lavapipe its compiled shaders. This
// hides nothing of ours: the layer itself reports each Vulkan object that is not destroyed.
EXPORTED const char *__lsan_default_suppressions(void) {
    return "leak:libVkLayer_khronos_validation.so\nleak:libvulkan_lvp.so\nleak:libLLVM";
}

EXPORTED const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
