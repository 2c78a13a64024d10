#include "support/brute_force.h"

#include <math.h>

// The coordinates of `vector` along three axes, by Cramer's rule.
static Point solve(Point x, Point y, Point z, Point vector) {
    const Point yz = point_cross(y, z);
    const Point scaled = {{point_dot(vector, yz), point_dot(vector, point_cross(z, x)),
                           point_dot(vector, point_cross(x, y))}};
    return point_scale(scaled, 1 / point_dot(x, yz));
}

static double ahead(double t) {
    return t > 0 ? t : INFINITY;
}

static double to_flat(SceneRay ray, Point corner, Point u, Point v, bool triangle) {
    const Point found =
        solve(u, v, point_scale(ray.direction, -1), point_subtract(ray.origin, corner));
    const double a = found.v[0], b = found.v[1];
    return a >= 0 && b >= 0 && (triangle ? a + b : fmax(a, b)) <= 1 ? ahead(found.v[2]) : INFINITY;
}

static double to_sphere(SceneRay ray) {
    const double a = point_dot(ray.direction, ray.direction);
    const double b = point_dot(ray.origin, ray.direction);
    const double discriminant = b * b - a * (point_dot(ray.origin, ray.origin) - 1);
    if (discriminant < 0)
        return INFINITY;
    return fmin(ahead((-b - sqrt(discriminant)) / a), ahead((-b + sqrt(discriminant)) / a));
}

static const Point AXES[] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};

static double to_box(SceneRay ray) {
    double t = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            t = fmin(t, to_flat(ray, point_scale(AXES[axis], side), AXES[(axis + 1) % 3],
                                AXES[(axis + 2) % 3], false));
    return t;
}

static Point corner_of(const SceneMesh *mesh, size_t corner) {
    const float *p = mesh->positions + (size_t)3 * mesh->indices[corner];
    return (Point){{p[0], p[1], p[2]}};
}

static double to_mesh(SceneRay ray, const SceneMesh *mesh) {
    double t = INFINITY;
    for (size_t i = 0; i < (size_t)3 * mesh->triangle_count; i += 3) {
        const Point a = corner_of(mesh, i);
        t = fmin(t, to_flat(ray, a, point_subtract(corner_of(mesh, i + 1), a),
                            point_subtract(corner_of(mesh, i + 2), a), true));
    }
    return t;
}

static double to_object(const rt_scene *scene, const SceneObject *object, SceneRay ray) {
    const Affine *transform = &object->transform;
    const Point x = affine_column(transform, 0), y = affine_column(transform, 1),
                z = affine_column(transform, 2);
    const Point place =
        point_add(affine_column(transform, 3), point_scale(object->motion, ray.time));
    ray.origin = solve(x, y, z, point_subtract(ray.origin, place));
    ray.direction = solve(x, y, z, ray.direction);
    switch (object->kind) {
    case OBJECT_SPHERE: return to_sphere(ray);
    case OBJECT_QUAD: return to_flat(ray, (Point){{0}}, AXES[0], AXES[1], false);
    case OBJECT_BOX: return to_box(ray);
    default: return to_mesh(ray, &scene->meshes.items[object->mesh]);
    }
}

double brute_force_distance(const rt_scene *scene, SceneRay ray) {
    double t = INFINITY;
    for (size_t i = 0; i < scene->objects.count; i++)
        t = fmin(t, to_object(scene, &scene->objects.items[i], ray));
    return t;
}
