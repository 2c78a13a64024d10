#pragma once

#include "pack/world.h"

// Checks the settings, and gives the view with the features that it and the world need.
bool pack_view(const rt_world *world, const rt_settings *settings, View *view, uint32_t *features,
               rt_error *error);

// What the kernel needs for one of the view's films, given the view's features.
uint32_t integrator_features(uint32_t integrator, uint32_t features, const rt_settings *settings);
