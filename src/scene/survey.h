// Quick measurements of a scene's geometry, for choosing its camera and its lighting.
#pragma once

#include "scene/scene.h"

typedef struct {
    double min, max;
} Span;

enum { SPAN_DIRECTIONS = 4 }; // As many as one SIMD register measures at once.

// The range of dot(direction, p) over all points p of the objects, for each of the directions.
// It is exact up to some millions of placed triangles; beyond that, large meshes are thinned out.
void scene_spans(const rt_scene *scene, const Point directions[SPAN_DIRECTIONS],
                 Span spans[SPAN_DIRECTIONS]);

// The sphere round the objects' bounding box. Never of radius 0, even for an empty scene.
typedef struct {
    Point center;
    double radius;
} Ball;

Ball scene_ball(const rt_scene *scene);

// A quad, or a triangle that stands for itself and for the skipped ones after it.
typedef struct {
    Point center;
    Point normal; // Of unit length, towards the front.
    double area;
    const SceneObject *object;
} Patch;

// How many triangles to advance at a time, to look at about `budget` of the scene's.
size_t survey_stride(const rt_scene *scene, size_t budget);

// Visits the object's flat surfaces, skipping by at most `stride`. Spheres and boxes have none.
void object_patches(const rt_scene *scene, const SceneObject *object, size_t stride,
                    void (*visit)(void *context, const Patch *patch), void *context);
