// Makes meshes of a scene's unit shapes.
#include "support/scene_parts.h"

enum {
    BALL_CUTS = 8,
    MOST_VERTICES = 6 * (BALL_CUTS + 1) * (BALL_CUTS + 1),
    MOST_TRIANGLES = 12 * BALL_CUTS * BALL_CUTS,
    // Together more than packing will copy into one tree.
    BALLAST_TRIANGLES = 34000,
    BALLAST_COPIES = 7,
};

typedef struct {
    uint32_t vertex_count, triangle_count;
    float positions[MOST_VERTICES][3], uvs[MOST_VERTICES][2];
    uint32_t indices[MOST_TRIANGLES][3];
} Patchwork;

// Seen from its front, upright.
typedef struct {
    Point corner, right, up;
} Face;

static void add_face(Patchwork *work, Face face, uint32_t cuts, bool round) {
    for (uint32_t row = 0; row <= cuts; row++)
        for (uint32_t column = 0; column <= cuts; column++) {
            const double u = (double)column / cuts, v = (double)row / cuts;
            Point point = point_add(face.corner,
                                    point_add(point_scale(face.right, u), point_scale(face.up, v)));
            if (round)
                point = point_unit(point_subtract(point, (Point){{0.5, 0.5, 0.5}}));
            const uint32_t vertex = work->vertex_count++, below = vertex - cuts - 1;
            for (int axis = 0; axis < 3; axis++)
                work->positions[vertex][axis] = (float)point.v[axis];
            work->uvs[vertex][0] = (float)u;
            work->uvs[vertex][1] = (float)(1 - v);
            if (row == 0 || column == 0)
                continue;
            const uint32_t corners[] = {below - 1, below, vertex, below - 1, vertex, vertex - 1};
            for (size_t i = 0; i < 6; i++)
                work->indices[work->triangle_count + i / 3][i % 3] = corners[i];
            work->triangle_count += 2;
        }
}

static uint32_t add_unit_mesh(rt_scene *scene, ObjectKind kind) {
    const Point x = {{1, 0, 0}}, y = {{0, 1, 0}}, z = {{0, 0, 1}}, zero = {{0}};
    const Point back = point_scale(z, -1);
    const Face sides[] = {{z, x, y},    {x, point_scale(x, -1), y}, {point_add(x, z), back, y},
                          {zero, z, y}, {point_add(y, z), x, back}, {zero, x, z}};
    Patchwork work = {0};
    if (kind == OBJECT_QUAD)
        add_face(&work, (Face){zero, x, y}, 1, false);
    for (size_t i = 0; kind != OBJECT_QUAD && i < COUNT_OF(sides); i++)
        add_face(&work, sides[i], kind == OBJECT_SPHERE ? BALL_CUTS : 1, kind == OBJECT_SPHERE);
    return add_mesh(scene,
                    (SceneMesh){work.vertex_count, work.triangle_count, (uint32_t *)work.indices,
                                (float *)work.positions, .uvs[0] = (float *)work.uvs});
}

// Packing makes instances only of meshes that are placed twice, and only if copies would be many.
// So each mesh gets a twin that is too small to see, and a mesh without area is placed often.
static void force_instancing(rt_scene *scene) {
    SceneObject extra = {OBJECT_MESH, add_material(scene, material_default(MATERIAL_DIFFUSE)),
                         .transform = scene->objects.items[0].transform};
    const Affine shrink = affine_scaling((Point){{1e-6, 1e-6, 1e-6}});
    SceneObject twin = extra;
    twin.transform = affine_compose(&extra.transform, &shrink);
    for (twin.mesh = 0; twin.mesh < scene->meshes.count; twin.mesh++)
        add_object(scene, twin);

    // One line, which gives it an ordinary size, and many points that no ray will come near.
    uint32_t indices[3 * BALLAST_TRIANGLES] = {1};
    float ends[] = {0.123f, 0.456f, 0.789f, 0.9f, 0.1f, 0.2f};
    extra.mesh = add_mesh(scene, (SceneMesh){2, BALLAST_TRIANGLES, indices, .positions = ends});
    for (int i = 0; i < BALLAST_COPIES; i++)
        add_object(scene, extra);
}

rt_scene *in_form(rt_scene *scene, Form form) {
    uint32_t meshes[OBJECT_MESH] = {NONE, NONE, NONE};
    for (size_t i = 0; form != AS_SHAPES && i < scene->objects.count; i++) {
        SceneObject *object = &scene->objects.items[i];
        if (object->kind == OBJECT_MESH || material_of_object(scene, i)->kind == MATERIAL_FOG)
            continue;
        if (meshes[object->kind] == NONE)
            meshes[object->kind] = add_unit_mesh(scene, object->kind);
        *object = (SceneObject){OBJECT_MESH, object->material, meshes[object->kind],
                                .transform = object->transform};
    }
    if (form == AS_INSTANCES)
        force_instancing(scene);
    return scene;
}
