// Devices for tests. Release them with rt_device_destroy().
#pragma once

#include <rt/rt.h>

// The best Vulkan device, software or not. Where there is none, the test fails.
rt_device *open_vulkan_device(void);

// 0 threads is one per core.
rt_device *open_cpu_device(uint32_t threads);

// For cmocka_run_group_tests(): each test gets the same rt_device as `*state`.
int set_up_cpu_device(void **state);
int set_up_vulkan_device(void **state);
int tear_down_device(void **state);
