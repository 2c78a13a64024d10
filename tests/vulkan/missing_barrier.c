// Makes a mistake on purpose. CTest expects the validation layer to report it, which shows that
// the layer is installed and watching the other tests.
#include "render/device.h"
#include "support/check.h"
#include "support/devices.h"
#include "vulkan/commands.h"

int main(void) {
    rt_device *device = open_vulkan_device();
    Gpu *gpu = device->gpu;
    rt_error error;
    assert_ok(gpu_begin(gpu, &error), error);
    for (uint32_t value = 0; value < 2; value++)
        gpu->vk->CmdFillBuffer(gpu->commands, gpu->staging.handle, 0, 4, value);
    rt_device_destroy(device);
    return 0;
}
