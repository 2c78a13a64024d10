#include "scene/fingerprint.h"
#include "support/check.h"
#include "support/scene_text.h"
#include "support/scratch.h"

static uint32_t fingerprint_of(rt_scene *scene) {
    const uint32_t fingerprint = scene_fingerprint(scene);
    rt_scene_destroy(scene);
    return fingerprint;
}

static rt_scene *load_model(const char *name, const char *text, uint32_t threads) {
    rt_error error;
    const rt_load_options options = {.threads = threads};
    rt_scene *scene = rt_scene_load(scratch_write_text(name, text), &options, &error);
    assert_ok(scene, error);
    return scene;
}

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static void test_only_content_counts(void **state) {
    (void)state;
    const uint32_t plain = fingerprint_of(load_model("a.obj", TRIANGLE, 1));
    assert_int_equal(fingerprint_of(load_model("b/c.obj", "# A comment\n" TRIANGLE, 3)), plain);

    rt_scene *scene = load_model("a.obj", TRIANGLE, 1);
    scene->settings.spp++;
    assert_int_equal(fingerprint_of(scene), plain);
}

#define CHECK_CHANGE(member)                                                                       \
    before = scene_fingerprint(scene), scene->member += 1,                                         \
    assert_int_not_equal(scene_fingerprint(scene), before)

static void test_every_part_counts(void **state) {
    (void)state;
    uint32_t before;
    rt_scene *scene = load_model("a.obj", TRIANGLE, 1);
    CHECK_CHANGE(meshes.items[0].positions[8]);
    CHECK_CHANGE(objects.items[0].motion.v[2]);
    CHECK_CHANGE(materials.items[0].color[1]);
    CHECK_CHANGE(bitmaps.items[0].rgb[100]);
    CHECK_CHANGE(backdrop.rotation);
    rt_scene_destroy(scene);

    scene = scene_text_load("{'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, "
                            "'material': {'type': 'diffuse', 'color': {'type': 'marble'}}}]}");
    CHECK_CHANGE(textures.items[0].scale);
    rt_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_content_counts),
        cmocka_unit_test(test_every_part_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
