// Scenes of many random objects within 10 units of the origin, the same on every call.
#pragma once

#include "scene/scene.h"

// Of radii from 0.05 to 0.4, evenly spread. Every fourth one moves.
rt_scene *cloud_of_spheres(uint32_t count);

// The same, shrunk into four tight clusters far apart.
rt_scene *clusters_of_spheres(uint32_t count);

// Quads, boxes and ellipsoids under any transform, and spheres.
rt_scene *jumble_of_shapes(uint32_t count);
