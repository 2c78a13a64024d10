#pragma once

#include <rt/rt.h>

// Fails with RT_ERROR_ARGUMENT, and a message that begins "camera", unless it defines a view.
bool camera_check(const rt_camera *camera, rt_error *error);
