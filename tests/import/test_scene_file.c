// What a valid scene file turns into.
#include <string.h>

#include "support/check.h"
#include "support/scene_text.h"
#include "support/scratch.h"

#define GREY "'material': {'type': 'diffuse', 'color': [0.5, 0.5, 0.5]}"
#define BALL "{'type': 'sphere', 'center': [1, 2, 3], 'radius': 2, " GREY "}"

static void assert_point(Point point, double x, double y, double z) {
    assert_near(point_length(point_subtract(point, (Point){{x, y, z}})), 0, 1e-12);
}

static Point far_corner(const SceneObject *object) {
    return affine_point(&object->transform, (Point){{1, 1, object->kind != OBJECT_QUAD}});
}

static void only_objects_are_required(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load("\xef\xbb\xbf{\r\n'objects': []\r\n}");
    const rt_settings settings = rt_scene_settings(scene, 0, 0);
    assert_int_equal(settings.width, 1200);
    assert_int_equal(settings.tonemap, RT_TONEMAP_SRGB);
    assert_int_equal(scene->backdrop.kind, BACKDROP_SKY);
    rt_scene_destroy(scene);
}

static void one_side_keeps_the_aspect(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load(
        "{'$schema': 'x', 'version': 1, 'objects': [], 'render': {'width': 400, 'height': 300.0,"
        " 'spp': 7, 'depth': 3, 'tonemap': 'gamma2', 'integrator': 'normals'}}");
    const rt_settings settings = rt_scene_settings(scene, 0, 30);
    assert_int_equal(settings.width, 40);
    assert_int_equal(settings.spp, 7);
    assert_int_equal(settings.depth, 3);
    assert_int_equal(settings.tonemap, RT_TONEMAP_GAMMA2);
    assert_int_equal(settings.integrator, RT_INTEGRATOR_NORMALS);
    assert_int_equal(rt_scene_settings(scene, 100, 0).height, 75);
    assert_int_equal(rt_scene_settings(scene, 5, 9).height, 9);
    rt_scene_destroy(scene);
}

static void shapes_become_placed_unit_shapes(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load(
        "{'objects': [" BALL ","
        "{'type': 'quad', 'corner': [1, 0, 0], 'u': [0, 0, 4], 'v': [0, 1, 0], " GREY "},"
        "{'type': 'box', 'min': [-1, -2, -3], 'max': [4, 5, 6], " GREY "}]}");
    const SceneObject *objects = scene->objects.items;
    assert_int_equal(scene->objects.count, 3);
    assert_point(far_corner(&objects[0]), 3, 4, 5);
    assert_point(far_corner(&objects[1]), 1, 1, 4);
    assert_point(point_unit(affine_column(&objects[1].transform, 2)), -1, 0, 0);
    assert_point(affine_column(&objects[2].transform, 3), -1, -2, -3);
    assert_point(far_corner(&objects[2]), 4, 5, 6);
    rt_scene_destroy(scene);
}

static void steps_apply_in_order_and_groups_after_them(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load(
        "{'objects': [{'type': 'group', 'transform': [{'scale': [1, 1, 10]}], 'objects': ["
        "{'type': 'sphere', 'center': [1, 0, 0], 'center_end': [2, 0, 0], 'radius': 1, " GREY ","
        " 'transform': [{'scale': 2}, {'rotate_y': 90}, {'translate': [5, 6, 7]}]}]}]}");
    assert_point(affine_column(&scene->objects.items[0].transform, 3), 5, 6, 50);
    assert_point(scene->objects.items[0].motion, 0, 0, -20);
    rt_scene_destroy(scene);
}

static void members_inherit_the_material_of_their_group(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load(
        "{'objects': [{'type': 'group', 'material': 'b', 'objects': [" BALL ","
        "  {'type': 'group', 'objects': [{'type': 'box', 'min': [0, 0, 0], 'max': [1, 1, 1]}]}]}],"
        " 'materials': {'a': {'type': 'glass'}, 'b': {'type': 'fog', 'density': 0.25}}}");
    const SceneMaterial *materials = scene->materials.items;
    assert_int_equal(materials[scene->objects.items[0].material].kind, MATERIAL_DIFFUSE);
    assert_near(materials[scene->objects.items[1].material].density, 0.25, 0);
    rt_scene_destroy(scene);
}

static void materials_have_their_values_and_defaults(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load(
        "{'objects': [], 'materials': {'a': {'type': 'metal', 'color': [1, 0.5, 0], 'fuzz': 0.25},"
        " 'b': {'type': 'light', 'two_sided': false}, 'c': {'type': 'pbr'},"
        " 'd': {'type': 'pbr', 'alpha': 0.5, 'sheen_color': [0, 0, 1], 'ior': 2, 'solid': "
        "false}}}");
    const SceneMaterial *materials = scene->materials.items;
    assert_true(materials[0].color[1] == 0.5f && materials[0].fuzz == 0.25f);
    assert_false(materials[1].two_sided);
    assert_true(materials[2].metallic == 0 && materials[2].roughness == 0.5f && materials[2].solid);
    assert_int_equal(materials[2].alpha_mode, ALPHA_OPAQUE);
    assert_int_equal(materials[3].alpha_mode, ALPHA_BLEND);
    assert_true(materials[3].sheen_color[2] == 1 && materials[3].ior == 2 && !materials[3].solid);
    rt_scene_destroy(scene);
}

static void alpha_on_a_shape_is_not_silently_ignored(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load("{'objects': [{'type': 'sphere', 'center': [0, 0, 0],"
                                      " 'radius': 1, 'material': {'type': 'pbr', 'alpha': 0.5}}]}");
    assert_int_equal(scene->warnings.count, 1);
    assert_non_null(strstr(scene->warnings.items[0], "objects[0] is opaque"));
    rt_scene_destroy(scene);
}

static void images_are_found_beside_the_scene_and_read_once(void **state) {
    (void)state;
    scratch_write_text("é t/maps/two.ppm", "P6\n2 1\n255\nabcdef");
    const char *path = scene_text_write(
        "é t/scene.JSON",
        "{'objects': [], 'materials': {"
        " 'a': {'type': 'diffuse', 'color': {'type': 'checker', 'size': 2, 'odd': [0, 1, 0]}},"
        " 'b': {'type': 'metal', 'color': {'type': 'image', 'file': 'maps/two.ppm'}},"
        " 'c': {'type': 'light', 'color': {'type': 'image', 'file': 'maps/two.ppm'}}}}");
    rt_error error;
    rt_scene *scene = rt_scene_load(path, NULL, &error);
    assert_ok(scene, error);
    const SceneTexture *textures = scene->textures.items;
    assert_true(textures[0].scale == 2 && textures[0].odd[1] == 1);
    assert_int_equal(scene->materials.items[2].textures[SLOT_COLOR], 2);
    assert_true(textures[2].kind == TEXTURE_IMAGE && textures[2].srgb);
    assert_int_equal(scene->bitmaps.count, 1);
    assert_int_equal(scene->bitmaps.items[0].rgba8[4], 'd');
    rt_scene_destroy(scene);
}

static void the_background_can_be_replaced(void **state) {
    (void)state;
    scratch_write_text("wide.ppm", "P6\n2 1\n255\nabcdef");
    rt_scene *scene = scene_text_load("{'objects': [], 'background': {'type': 'image',"
                                      " 'file': 'wide.ppm', 'strength': 3, 'rotate': 45}}");
    assert_true(scene->backdrop.color[2] == 3 && scene->backdrop.rotation == 45);

    rt_error error;
    assert_fails_with(rt_scene_set_environment_file(scene, scratch_path("no.hdr"), &error), error,
                      "no.hdr");
    assert_int_equal(scene->bitmaps.items[scene->backdrop.bitmap].width, 2);
    const char *dot = scratch_write_text("dot.ppm", "P6\n1 1\n255\nabc");
    assert_ok(rt_scene_set_environment_file(scene, dot, &error), error);
    assert_int_equal(scene->bitmaps.items[scene->backdrop.bitmap].width, 1);
    assert_true(scene->backdrop.color[2] == 1 && scene->backdrop.rotation == 0);

    assert_fails_with(rt_scene_set_environment_color(scene, (float[]){1, -1, 1}, &error), error,
                      "colour");
    assert_ok(rt_scene_set_environment_color(scene, (float[]){1, 2, 3}, &error), error);
    assert_true(scene->backdrop.kind == BACKDROP_COLOR && scene->backdrop.color[1] == 2);
    assert_int_equal(scene->bitmaps.count, 0);
    rt_scene_destroy(scene);
}

static void a_partial_camera_is_completed(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load("{'objects': [" BALL "], 'camera': {'from': [0, 0, 9]}}");
    rt_camera camera = rt_scene_settings(scene, 0, 0).camera;
    assert_point(point_load(camera.at), 1, 2, 3);
    assert_true(camera.vfov == 40 && camera.up[1] == 1);
    rt_error error;
    assert_fails_with(rt_scene_camera(scene, 1, &camera, &error), error, "no camera 1");
    rt_scene_destroy(scene);

    scene = scene_text_load(
        "{'objects': [], 'camera': {'from': [0, 5, 0], 'at': [0, 0, 0], 'ortho_height': 3}}");
    assert_ok(rt_scene_camera(scene, 0, &camera, &error), error);
    assert_point(point_load(camera.up), 0, 0, -1);
    assert_near(camera.ortho_height, 3, 0);
    rt_scene_destroy(scene);
}

static void flat_shapes_warn_and_fail_when_strict(void **state) {
    (void)state;
    rt_scene *scene = scene_text_load(
        "{'objects': [" BALL ","
        "{'type': 'quad', 'corner': [0, 0, 0], 'u': [1, 0, 0], 'v': [2, 0, 0], " GREY "},"
        "{'type': 'box', 'min': [0, 0, 0], 'max': [1, 0, 1], " GREY "}]}");
    assert_int_equal(scene->objects.count, 1);
    assert_non_null(strstr(rt_scene_warning(scene, 1), "scene.json: objects[2] has no volume"));
    rt_scene_destroy(scene);

    rt_error error;
    const rt_load_options strict = {.strict = true};
    assert_fails_with(rt_scene_load(scratch_path("scene.json"), &strict, &error), error,
                      "objects[1] has no area");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_objects_are_required),
        cmocka_unit_test(one_side_keeps_the_aspect),
        cmocka_unit_test(shapes_become_placed_unit_shapes),
        cmocka_unit_test(steps_apply_in_order_and_groups_after_them),
        cmocka_unit_test(members_inherit_the_material_of_their_group),
        cmocka_unit_test(materials_have_their_values_and_defaults),
        cmocka_unit_test(alpha_on_a_shape_is_not_silently_ignored),
        cmocka_unit_test(images_are_found_beside_the_scene_and_read_once),
        cmocka_unit_test(the_background_can_be_replaced),
        cmocka_unit_test(a_partial_camera_is_completed),
        cmocka_unit_test(flat_shapes_warn_and_fail_when_strict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
