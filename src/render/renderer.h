#pragma once

#include "pack/tracer.h"

struct rt_renderer {
    const rt_device *device;
    const rt_world *world;
    Tracer *tracer;
};
