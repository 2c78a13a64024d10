// A Vulkan loader that passes everything on to the real one, but fails one call with
// VK_ERROR_DEVICE_LOST. It presents every device as hardware, and its shaders do nothing.
//
// The environment variable FAILING_VULKAN_CALL may name a function that always fails.
#pragma once

// The call that brings this to 0 fails. Only calls that have a result count.
extern long vulkan_countdown;

// The name of the last call that failed.
extern const char *failed_vulkan_call;
