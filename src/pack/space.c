// Chooses the world's origin and unit, so that floats are finest where the objects are and no
// scale overflows them. Scenes that differ only by a move or a change of unit look the same.
#include "base/parallel.h"
#include "pack/packer.h"

enum { MOST_WITNESSES = 255 };

static void measure_mesh(void *context, size_t index) {
    Packer *packer = context;
    const SceneMesh *mesh = &packer->scene->meshes.items[index];
    Bounds bounds = mesh->triangle_count ? bounds_empty() : (Bounds){0};
    // By index: a mesh may carry vertices that none of its triangles uses.
    for (size_t i = 0; i < (size_t)3 * mesh->triangle_count; i++)
        bounds = bounds_with_point(bounds,
                                   vec3_of_floats(mesh->positions + (size_t)3 * mesh->indices[i]));
    packer->mesh_bounds[index] = bounds;
}

static Point point_of(vec3 v) {
    return (Point){{v[0], v[1], v[2]}};
}

static double measure_object(const Packer *packer, const SceneObject *object, Point *center) {
    const Bounds local = object->kind == OBJECT_MESH     ? packer->mesh_bounds[object->mesh]
                         : object->kind == OBJECT_SPHERE ? (Bounds){splat(-1), splat(1)}
                         : object->kind == OBJECT_BOX    ? (Bounds){splat(0), splat(1)}
                                                         : (Bounds){splat(0), vec3(1, 1, 0)};
    *center = affine_point(&object->transform, point_of(bounds_center(local)));
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size += point_length(affine_column(&object->transform, axis)) *
                ((double)local.high[axis] - local.low[axis]);
    return size;
}

static int compare_doubles(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

// Of two middle values, the one nearer to 0: a model and a distant lamp stay where they are.
static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    const double low = values[(count - 1) / 2], high = values[count / 2];
    return fabs(low) < fabs(high) ? low : high;
}

static void find_typical_object(const Packer *packer, rt_world *world) {
    const size_t count = packer->scene->objects.count;
    const size_t stride = (count + MOST_WITNESSES - 1) / MOST_WITNESSES;
    double sizes[MOST_WITNESSES], centers[3][MOST_WITNESSES], reach = 0;
    size_t witnesses = 0;
    for (size_t i = 0; i < count; i++) {
        const SceneObject *object = &packer->scene->objects.items[i];
        Point center;
        const double size = measure_object(packer, object, &center);
        reach = fmax(reach, size + point_length(center) + point_length(object->motion));
        if (i % stride != 0)
            continue;
        for (int axis = 0; axis < 3; axis++)
            centers[axis][witnesses] = center.v[axis];
        sizes[witnesses++] = size;
    }
    for (size_t i = 0; i < packer->scene->lamps.count; i++)
        reach = fmax(reach, point_length(packer->scene->lamps.items[i].position));
    // Products of three lengths must fit a float, however small the typical object is.
    const double typical = fmax(median(sizes, witnesses), fmax(reach * 1e-10, 1e-30));
    world->unit = ldexp(1, ilogb(typical));
    // A coarse step leaves most scenes where they are, and their round numbers exact.
    const double step = 8 * world->unit;
    for (int axis = 0; axis < 3; axis++)
        world->origin.v[axis] = step * round(median(centers[axis], witnesses) / step);
}

bool choose_space(Packer *packer) {
    const rt_scene *scene = packer->scene;
    rt_world *world = packer->world;
    packer->mesh_bounds = ALLOCATE(Bounds, scene->meshes.count, packer->error);
    if (!packer->mesh_bounds)
        return false;
    parallel_for(packer->options.threads, scene->meshes.count, measure_mesh, packer);

    world->unit = 1;
    if (scene->objects.count > 0)
        find_typical_object(packer, world);
    return true;
}

Affine object_to_world(const Packer *packer, const SceneObject *object) {
    Affine transform = object->transform;
    for (int row = 0; row < 3; row++) {
        transform.m[row][3] -= packer->world->origin.v[row];
        for (int column = 0; column < 4; column++)
            transform.m[row][column] /= packer->world->unit;
    }
    return transform;
}
