// Scenes built in memory.
#include <math.h>

#include "library/render_once.h"
#include "scene/scene.h"
#include "support/check.h"
#include "support/devices.h"
#include "support/scene_text.h"

#define POINT(...) ((const double[3]){__VA_ARGS__})

static const uint32_t SQUARE_INDICES[] = {0, 1, 2, 0, 2, 3};
static const float SQUARE_POSITIONS[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
static const rt_mesh SQUARE = {4, 2, SQUARE_INDICES, .positions = SQUARE_POSITIONS};

static int set_up(void **state) {
    rt_error error;
    *state = rt_scene_create(&error);
    return *state == NULL;
}

static int tear_down(void **state) {
    rt_scene_destroy(*state);
    return 0;
}

static uint32_t add(rt_scene *scene, rt_material material) {
    rt_error error;
    uint32_t index = 0;
    assert_ok(rt_scene_add_material(scene, &material, &index, &error), error);
    return index;
}

static rt_image *render(const rt_scene *scene) {
    rt_error error;
    rt_device *device = open_cpu_device(1);
    rt_image *image = render_once(device, scene, 16, 4, &error);
    assert_ok(image, error);
    rt_device_destroy(device);
    return image;
}

static void calls_give_the_picture_of_the_same_file(void **state) {
    rt_scene *scene = *state;
    rt_error error;
    const rt_material balls[] = {{RT_MATERIAL_DIFFUSE, .color = {0.5f, 0.25f, 1}},
                                 {RT_MATERIAL_METAL, .color = {1, 0.5f, 0.5f}, .fuzz = 0.25f},
                                 {RT_MATERIAL_GLASS, .ior = 0},
                                 {RT_MATERIAL_PBR,
                                  {1, 1, 0},
                                  .metallic = 0.25f,
                                  .roughness = 0.125f,
                                  .transmission = 0.5f,
                                  .ior = 2}};
    for (int i = 0; i < 4; i++)
        assert_ok(rt_scene_add_sphere(scene, POINT(i, 0, 0), 0.5, add(scene, balls[i]), &error),
                  error);
    const uint32_t light = add(scene, (rt_material){RT_MATERIAL_LIGHT, .color = {4, 4, 2}});
    assert_ok(
        rt_scene_add_quad(scene, POINT(0, 1, 0), POINT(3, 0, 0), POINT(0, 1, 1), light, &error),
        error);
    const uint32_t fog = add(scene, (rt_material){RT_MATERIAL_FOG, {1, 1, 1}, .density = 2});
    assert_ok(rt_scene_add_box(scene, POINT(0, -2, 0), POINT(3, -1, 2), fog, &error), error);
    const rt_camera camera = {{1, 0, 8}, {1, 0, 0}, {0, 1, 0}, .vfov = 40};
    assert_ok(rt_scene_set_camera(scene, &camera, &error), error);

    rt_scene *loaded = scene_text_load(
        "{'camera': {'from': [1,0,8], 'at': [1,0,0], 'vfov': 40}, 'objects': ["
        "{'type': 'sphere', 'center': [0,0,0], 'radius': 0.5,"
        " 'material': {'type': 'diffuse', 'color': [0.5,0.25,1]}},"
        "{'type': 'sphere', 'center': [1,0,0], 'radius': 0.5,"
        " 'material': {'type': 'metal', 'color': [1,0.5,0.5], 'fuzz': 0.25}},"
        "{'type': 'sphere', 'center': [2,0,0], 'radius': 0.5, 'material': {'type': 'glass'}},"
        "{'type': 'sphere', 'center': [3,0,0], 'radius': 0.5, 'material': {'type': 'pbr',"
        " 'color': [1,1,0], 'metallic': 0.25, 'roughness': 0.125, 'transmission': 0.5, 'ior': 2}},"
        "{'type': 'quad', 'corner': [0,1,0], 'u': [3,0,0], 'v': [0,1,1],"
        " 'material': {'type': 'light', 'color': [4,4,2]}},"
        "{'type': 'box', 'min': [0,-2,0], 'max': [3,-1,2],"
        " 'material': {'type': 'fog', 'density': 2}}]}");
    rt_image *image = render(scene), *expected = render(loaded);
    assert_true(same_bytes(image, expected));
    rt_image_destroy(image);
    rt_image_destroy(expected);
    rt_scene_destroy(loaded);
}

static float red_at(const rt_image *image, size_t x, size_t y) {
    return image->rgba[4 * (y * image->width + x)];
}

static void a_mesh_is_copied_and_placed_in_a_parsed_scene(void **state) {
    (void)state;
    rt_error error;
    rt_scene *scene = rt_scene_parse("{\"objects\": [], \"camera\": {\"from\": [9, 9, 9]},"
                                     " \"background\": {\"type\": \"color\", \"color\": [0,0,0]}}",
                                     NULL, &error);
    assert_ok(scene, error);
    const rt_camera camera = {{1, 1, 5}, {1, 1, 0}, {0, 1, 0}, .ortho_height = 2};
    assert_ok(rt_scene_set_camera(scene, &camera, &error), error);
    uint32_t light = 0;
    assert_ok(rt_scene_add_material_json(scene, "{\"type\": \"light\", \"color\": [3, 2, 1]}",
                                         &light, &error),
              error);

    float positions[12];
    const double transforms[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0,  // Bottom left.
                                 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0}; // Top right.
    rt_mesh mesh = SQUARE;
    mesh.positions = memcpy(positions, SQUARE_POSITIONS, sizeof positions);
    mesh.transforms = transforms;
    mesh.transform_count = 2;
    assert_ok(rt_scene_add_mesh(scene, &mesh, light, &error), error);
    memset(positions, 0, sizeof positions);

    rt_image *image = render(scene);
    assert_near(red_at(image, 4, 12), 3, 1e-6);
    assert_near(red_at(image, 12, 4), 3, 1e-6);
    assert_near(red_at(image, 4, 4), 0, 0);
    assert_near(red_at(image, 12, 12), 0, 0);
    rt_image_destroy(image);
    rt_scene_destroy(scene);
}

#define assert_bad_argument(call, text)                                                            \
    assert_fails_with(call, error, text);                                                          \
    assert_int_equal(error.status, RT_ERROR_ARGUMENT)

static void bad_shapes_are_refused(void **state) {
    rt_scene *scene = *state;
    rt_error error;
    const double *zero = POINT(0, 0, 0), *x = POINT(1, 0, 0), *y = POINT(0, 1, 0);
    assert_bad_argument(rt_scene_add_sphere(scene, zero, 1, 0, &error), "no material 0");
    add(scene, (rt_material){0});
    const uint32_t fog = add(scene, (rt_material){RT_MATERIAL_FOG, .density = 1});
    assert_bad_argument(rt_scene_add_sphere(scene, zero, NAN, 0, &error), "radius");
    assert_bad_argument(rt_scene_add_sphere(scene, zero, INFINITY, 0, &error), "beyond");
    assert_bad_argument(rt_scene_add_sphere(scene, POINT(0, NAN, 0), 1, 0, &error), "beyond");
    assert_bad_argument(rt_scene_add_quad(scene, zero, x, x, 0, &error), "no area");
    assert_bad_argument(rt_scene_add_quad(scene, zero, x, POINT(NAN, 1, 0), 0, &error), "beyond");
    assert_bad_argument(rt_scene_add_quad(scene, zero, x, y, fog, &error), "fog");
    assert_bad_argument(rt_scene_add_box(scene, y, x, 0, &error), "above its max in y");
    assert_bad_argument(rt_scene_add_box(scene, zero, x, 0, &error), "no volume");
    assert_bad_argument(rt_scene_set_camera(scene, &(rt_camera){0}, &error), "same point");
    assert_int_equal(scene->objects.count + scene->cameras.count, 0);
}

static void bad_meshes_are_refused(void **state) {
    rt_scene *scene = *state;
    rt_error error;
    add(scene, (rt_material){0});
    const float numbers[16] = {[1] = -1, [7] = NAN};
    const double transforms[24] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const uint32_t *indices = SQUARE_INDICES;
    const float *positions = SQUARE_POSITIONS;
    const struct {
        rt_mesh mesh;
        const char *message;
    } cases[] = {
        {{4, 2, .indices = indices}, "needs positions"},
        {{4, 0, indices, .positions = positions}, "not 0"},
        {{4, UINT32_MAX, indices, .positions = positions}, "triangles"},
        {{3, 2, indices, .positions = positions}, "indices[5] is 3"},
        {{4, 2, indices, .positions = numbers}, "positions[7]"},
        {{4, 2, indices, positions, .normals = numbers}, "normals[7]"},
        {{4, 2, indices, positions, .uvs = numbers}, "uvs[7]"},
        {{4, 2, indices, positions, .colors = numbers}, "colors[1]"},
        {{4, 2, indices, positions, .transforms = transforms, .transform_count = 2}, "transform 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_bad_argument(rt_scene_add_mesh(scene, &cases[i].mesh, 0, &error), cases[i].message);
    }
    assert_int_equal(scene->objects.count + scene->meshes.count, 0);
}

static void bad_materials_and_text_are_refused(void **state) {
    rt_scene *scene = *state;
    rt_error error;
    uint32_t index = 0;
    const rt_material fuzzy = {RT_MATERIAL_METAL, .fuzz = 2}, undefined = {.color = {NAN}};
    const rt_material unknown = {.type = (rt_material_type)7};
    assert_bad_argument(rt_scene_add_material(scene, &fuzzy, &index, &error), "material.fuzz");
    assert_bad_argument(rt_scene_add_material(scene, &undefined, &index, &error), "not finite");
    assert_bad_argument(rt_scene_add_material(scene, &unknown, &index, &error), "unknown type");
    const char *textured =
        "{\"type\": \"diffuse\", \"color\": {\"type\": \"image\", \"file\": \"absent.png\"}}";
    assert_fails_with(rt_scene_add_material_json(scene, textured, &index, &error), error, "absent");
    assert_fails_with(rt_scene_add_material_json(scene, "{", &index, &error), error, "line 1");
    assert_int_equal(scene->materials.count + scene->textures.count + scene->bitmaps.count, 0);
    assert_fails_with(rt_scene_parse("{\"objects\":\n[1,]}", NULL, &error), error, "scene: line 2");
}

#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(calls_give_the_picture_of_the_same_file),
        cmocka_unit_test(a_mesh_is_copied_and_placed_in_a_parsed_scene),
        SCENE_TEST(bad_shapes_are_refused),
        SCENE_TEST(bad_meshes_are_refused),
        SCENE_TEST(bad_materials_and_text_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
