// The judge of traversal: every object of the scene in turn, in double precision, with no code in
// common with the kernel or with packing.
#pragma once

#include "scene/scene.h"

typedef struct {
    Point origin, direction;
    double time;
} SceneRay;

// The distance to the first surface, in lengths of the direction. INFINITY if there is none.
double brute_force_distance(const rt_scene *scene, SceneRay ray);
