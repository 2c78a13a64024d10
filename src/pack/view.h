#pragma once

#include "pack/world.h"

// Checks the settings, and gives the view with the features that it and the world need.
bool pack_view(const rt_world *world, const rt_settings *settings, View *view, uint32_t *features,
               rt_error *error);
