#include "support/devices.h"

#include "support/check.h"

static rt_device *open_device(rt_device_options options) {
    rt_error error;
    rt_device *device = rt_device_open(&options, &error);
    assert_ok(device, error);
    return device;
}

rt_device *open_vulkan_device(void) {
    return open_device((rt_device_options){.backend = RT_BACKEND_VULKAN});
}

rt_device *open_cpu_device(uint32_t threads) {
    return open_device((rt_device_options){.backend = RT_BACKEND_CPU, .threads = threads});
}

int set_up_cpu_device(void **state) {
    *state = open_cpu_device(0);
    return 0;
}

int set_up_vulkan_device(void **state) {
    *state = open_vulkan_device();
    return 0;
}

int tear_down_device(void **state) {
    rt_device_destroy(*state);
    return 0;
}
