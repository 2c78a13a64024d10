// The picture does not depend on the scene's unit or place, nor on how its meshes are packed.
#include "support/same_paths.h"
#include "support/scene_parts.h"

static const Shot SHOT = {32, 20, .spp = 32};

// Everything that has a length in it changes along.
static rt_scene *scaled_and_moved(rt_scene *scene, double scale, Point offset) {
    const Affine scaling = affine_scaling((Point){{scale, scale, scale}});
    const Affine moving = affine_translation(offset);
    const Affine change = affine_compose(&moving, &scaling);
    for (size_t i = 0; i < scene->objects.count; i++) {
        SceneObject *object = &scene->objects.items[i];
        object->transform = affine_compose(&change, &object->transform);
        object->motion = point_scale(object->motion, scale);
    }
    for (size_t i = 0; i < scene->materials.count; i++) {
        scene->materials.items[i].density /= (float)scale;
        for (size_t c = 0; c < 3; c++)
            scene->materials.items[i].absorption[c] /= (float)scale;
    }
    for (size_t i = 0; i < scene->lamps.count; i++) {
        scene->lamps.items[i].position = affine_point(&change, scene->lamps.items[i].position);
        for (size_t c = 0; c < 3; c++)
            scene->lamps.items[i].color[c] *= (float)(scale * scale);
    }
    for (size_t i = 0; i < scene->textures.count; i++)
        scene->textures.items[i].scale *= (float)scale;
    rt_camera *camera = &scene->cameras.items[0];
    point_store(affine_point(&change, point_load(camera->from)), camera->from);
    point_store(affine_point(&change, point_load(camera->at)), camera->at);
    camera->aperture *= scale;
    camera->focus *= scale;
    return scene;
}

static void check_invariance(rt_device *device, rt_scene *(*make)(void)) {
    const struct {
        double scale;
        Point offset;
    } changes[] = {{1e-3, {{0}}}, {1e3, {{0}}}, {1, {{1e6, -1e6, 1e6}}}};
    const Baseline baseline = render_baseline(device, make(), SHOT);
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        rt_scene *scene = scaled_and_moved(make(), changes[i].scale, changes[i].offset);
        assert_same_paths(render_scene(device, scene, SHOT), baseline);
    }
    rt_image_destroy(baseline.image);
}

// A checker stays where it is in space, so its period must divide the offset.
static rt_scene *bouncing(void) {
    rt_scene *scene = load_scene("bouncing");
    scene->textures.items[0].scale = 0.3125f;
    return scene;
}

static rt_scene *shapes(void) {
    return showcase(AS_SHAPES);
}

static rt_scene *meshes(void) {
    return showcase(AS_MESHES);
}

static void spheres_at_any_scale_and_place(void **state) {
    check_invariance(*state, bouncing);
}

static void shapes_at_any_scale_and_place(void **state) {
    check_invariance(*state, shapes);
}

static void meshes_at_any_scale_and_place(void **state) {
    check_invariance(*state, meshes);
}

static void instances_look_like_merged_meshes(void **state) {
    const Baseline baseline = render_baseline(*state, meshes(), SHOT);
    assert_same_paths(render_scene(*state, showcase(AS_INSTANCES), SHOT), baseline);
    rt_image_destroy(baseline.image);
}

// A ball hides (radius / distance)^2 of the sky's light from the point below it.
static void a_vast_sphere_serves_as_the_ground(void **state) {
    for (int digits = 2; digits <= 8; digits += 2) {
        rt_scene *scene = scene_of(
            "{%s,'camera':{'from':[3,0.1,0],'at':[0,0,0],'vfov':0.01},'objects':["
            "{'type':'sphere','center':[0,-1e%d,0],'radius':1e%d,'material':{'type':'diffuse'}},"
            "{'type':'sphere','center':[0,0.5,0],'radius':0.4,"
            " 'material':{'type':'diffuse','color':[0,0,0]}}]}",
            WHITE_BACKGROUND, digits, digits);
        assert_color(render_mean(*state, scene, (Shot){8, 8, .spp = 512}), grey(1 - 0.64), 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_at_any_scale_and_place),
        cmocka_unit_test(shapes_at_any_scale_and_place),
        cmocka_unit_test(meshes_at_any_scale_and_place),
        cmocka_unit_test(instances_look_like_merged_meshes),
        cmocka_unit_test(a_vast_sphere_serves_as_the_ground),
    };
    return run_on_both_back_ends(tests);
}
