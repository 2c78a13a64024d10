#pragma once

#include "pack/tracer.h"

// Borrows `world`.
Tracer *cpu_tracer_create(const rt_world *world, uint32_t threads, rt_error *error);
