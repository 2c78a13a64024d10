// The size of a picture.
#pragma once

#include <rt/rt.h>

// Width over height.
double settings_aspect(const rt_settings *settings);

// A side that is 0 follows from the other at the present aspect. Two change nothing.
void settings_resize(rt_settings *settings, uint32_t width, uint32_t height);
