#include "support/crowds.h"

#include "support/scene_parts.h"

static rt_scene *empty_scene(void) {
    rt_scene *scene = scene_of("{'objects':[]}");
    add_material(scene, material_default(MATERIAL_DIFFUSE));
    return scene;
}

static SceneObject sphere(Point center, double radius) {
    return (SceneObject){OBJECT_SPHERE, .transform = affine_from_axes(
                                            (Point){{radius, 0, 0}}, (Point){{0, radius, 0}},
                                            (Point){{0, 0, radius}}, center)};
}

rt_scene *cloud_of_spheres(uint32_t count) {
    rt_scene *scene = empty_scene();
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        const Point center = random_point(&seed, 10);
        SceneObject object = sphere(center, 0.05 + 0.35 * random_unit(&seed));
        object.motion = random_point(&seed, i % 4 == 0 ? 0.3 : 0);
        add_object(scene, object);
    }
    return scene;
}

rt_scene *clusters_of_spheres(uint32_t count) {
    const Point centers[] = {{{-9, -9, -9}}, {{9, 9, -9}}, {{9, -9, 9}}, {{-9, 9, 9}}};
    const Affine shrink = affine_scaling((Point){{0.05, 0.05, 0.05}});
    rt_scene *scene = cloud_of_spheres(count);
    for (uint32_t i = 0; i < count; i++) {
        Affine *transform = &scene->objects.items[i].transform;
        const Affine move = affine_translation(centers[i % COUNT_OF(centers)]);
        const Affine shrunk = affine_compose(&shrink, transform);
        *transform = affine_compose(&move, &shrunk);
    }
    return scene;
}

rt_scene *jumble_of_shapes(uint32_t count) {
    rt_scene *scene = empty_scene();
    uint64_t seed = 2;
    for (uint32_t i = 0; i < count; i++) {
        const Point place = random_point(&seed, 8);
        const Point x = random_point(&seed, 2), y = random_point(&seed, 2);
        const Point across = point_scale(point_unit(point_cross(x, y)), i % 8 < 4 ? 1 : -1);
        const Point z = point_add(across, random_point(&seed, 0.4));
        add_object(scene, i % 4 == 3
                              ? sphere(place, 1)
                              : (SceneObject){(ObjectKind)(i % 4),
                                              .transform = affine_from_axes(x, y, z, place)});
    }
    return scene;
}
