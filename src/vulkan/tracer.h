// The Vulkan back end.
#pragma once

#include "pack/tracer.h"
#include "vulkan/workspace.h"

// Uploads `world`, and borrows it and `workspace`.
Tracer *gpu_tracer_create(GpuWorkspace *workspace, const rt_world *world, rt_error *error);
