#include "scene/survey.h"

#include <math.h>

enum {
    EXACT_TRIANGLES = 1 << 23,
    FEWEST_TRIANGLES = 16, // Of one mesh: floors and walls are never thinned out.
};

typedef float Lanes __attribute__((vector_size(SPAN_DIRECTIONS * sizeof(float))));

size_t survey_stride(const rt_scene *scene, size_t budget) {
    uint64_t triangles = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i].kind == OBJECT_MESH)
            triangles += scene->meshes.items[scene->objects.items[i].mesh].triangle_count;
    // Odd, so as not to fall into step with the rows of a grid.
    return (size_t)(triangles / budget) | 1;
}

static size_t mesh_stride(const SceneMesh *mesh, size_t stride) {
    const size_t longest = (mesh->triangle_count / FEWEST_TRIANGLES) | 1;
    return stride < longest ? stride : longest;
}

// Goes by triangles, since a mesh may carry vertices that it does not use.
static void mesh_spans(const SceneMesh *mesh, size_t stride, const Point directions[],
                       Span spans[]) {
    Lanes x = {0}, y = {0}, z = {0};
    float min[SPAN_DIRECTIONS], max[SPAN_DIRECTIONS];
    for (int lane = 0; lane < SPAN_DIRECTIONS; lane++) {
        x[lane] = (float)directions[lane].v[0];
        y[lane] = (float)directions[lane].v[1];
        z[lane] = (float)directions[lane].v[2];
        min[lane] = INFINITY;
        max[lane] = -INFINITY;
    }
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle += stride)
        for (size_t corner = 0; corner < 3; corner++) {
            const float *p = &mesh->positions[3 * (size_t)mesh->indices[3 * triangle + corner]];
            const Lanes along = x * p[0] + y * p[1] + z * p[2];
            for (int lane = 0; lane < SPAN_DIRECTIONS; lane++) {
                min[lane] = along[lane] < min[lane] ? along[lane] : min[lane];
                max[lane] = along[lane] > max[lane] ? along[lane] : max[lane];
            }
        }
    for (int lane = 0; lane < SPAN_DIRECTIONS; lane++)
        spans[lane] = (Span){min[lane], max[lane]};
}

static Span unit_shape_span(ObjectKind kind, Point direction) {
    if (kind == OBJECT_SPHERE)
        return (Span){-point_length(direction), point_length(direction)};
    Span span = {0, 0};
    for (int axis = 0; axis < (kind == OBJECT_QUAD ? 2 : 3); axis++) {
        span.min += fmin(direction.v[axis], 0);
        span.max += fmax(direction.v[axis], 0);
    }
    return span;
}

// The directions go into the object's frame, which is cheaper than bringing its vertices out.
static void widen_spans(const rt_scene *scene, const SceneObject *object, size_t stride,
                        const Point directions[], Span spans[]) {
    Point local[SPAN_DIRECTIONS];
    Span own[SPAN_DIRECTIONS];
    for (int i = 0; i < SPAN_DIRECTIONS; i++)
        for (int axis = 0; axis < 3; axis++)
            local[i].v[axis] = point_dot(directions[i], affine_column(&object->transform, axis));
    if (object->kind == OBJECT_MESH) {
        const SceneMesh *mesh = &scene->meshes.items[object->mesh];
        mesh_spans(mesh, mesh_stride(mesh, stride), local, own);
    } else {
        for (int i = 0; i < SPAN_DIRECTIONS; i++)
            own[i] = unit_shape_span(object->kind, local[i]);
    }

    for (int i = 0; i < SPAN_DIRECTIONS; i++) {
        const double start = point_dot(directions[i], affine_column(&object->transform, 3));
        const double moved = point_dot(directions[i], object->motion);
        spans[i].min = fmin(spans[i].min, start + own[i].min + fmin(moved, 0));
        spans[i].max = fmax(spans[i].max, start + own[i].max + fmax(moved, 0));
    }
}

void scene_spans(const rt_scene *scene, const Point directions[SPAN_DIRECTIONS],
                 Span spans[SPAN_DIRECTIONS]) {
    const size_t stride = survey_stride(scene, EXACT_TRIANGLES / 2);
    for (int i = 0; i < SPAN_DIRECTIONS; i++)
        spans[i] = (Span){INFINITY, -INFINITY};
    for (size_t i = 0; i < scene->objects.count; i++)
        widen_spans(scene, &scene->objects.items[i], stride, directions, spans);
    for (int i = 0; i < SPAN_DIRECTIONS; i++)
        if (!isfinite(spans[i].max - spans[i].min))
            spans[i] = (Span){0, 0};
}

Ball scene_ball(const rt_scene *scene) {
    const Point axes[SPAN_DIRECTIONS] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    Span spans[SPAN_DIRECTIONS];
    scene_spans(scene, axes, spans);
    const Point min = {{spans[0].min, spans[1].min, spans[2].min}};
    const Point max = {{spans[0].max, spans[1].max, spans[2].max}};
    const double radius = point_length(point_subtract(max, min)) / 2;
    return (Ball){point_scale(point_add(min, max), 0.5), radius > 0 ? radius : 1};
}

// `across` is the cross product of two edges, and `share` how much of it the patch stands for.
static bool measure_patch(Patch *patch, Point across, double share) {
    patch->normal = point_unit(across);
    patch->area = share * point_length(across);
    return patch->area > 0;
}

static Point world_corner(const SceneMesh *mesh, const Affine *transform, size_t corner) {
    const float *p = &mesh->positions[3 * (size_t)mesh->indices[corner]];
    return affine_point(transform, (Point){{p[0], p[1], p[2]}});
}

void object_patches(const rt_scene *scene, const SceneObject *object, size_t stride,
                    void (*visit)(void *context, const Patch *patch), void *context) {
    const Affine *transform = &object->transform;
    Patch patch = {.object = object, .center = affine_point(transform, (Point){{0.5, 0.5, 0}})};
    if (object->kind == OBJECT_QUAD &&
        measure_patch(&patch, point_cross(affine_column(transform, 0), affine_column(transform, 1)),
                      1))
        visit(context, &patch);
    if (object->kind != OBJECT_MESH)
        return;

    const SceneMesh *mesh = &scene->meshes.items[object->mesh];
    const double handedness = copysign(1, affine_determinant(transform));
    stride = mesh_stride(mesh, stride);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle += stride) {
        const Point a = world_corner(mesh, transform, 3 * triangle);
        const Point b = world_corner(mesh, transform, 3 * triangle + 1);
        const Point c = world_corner(mesh, transform, 3 * triangle + 2);
        const Point across = point_cross(point_subtract(b, a), point_subtract(c, a));
        patch.center = point_scale(point_add(a, point_add(b, c)), 1.0 / 3);
        if (measure_patch(&patch, point_scale(across, handedness), (double)stride / 2))
            visit(context, &patch);
    }
}
