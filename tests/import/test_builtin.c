#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "import/builtin.h"
#include "scene/camera.h"
#include "scene/scene.h"
#include "support/check.h"

static rt_scene *load(const char *source) {
    rt_error error;
    rt_scene *scene = rt_scene_load(source, &(rt_load_options){.strict = true}, &error);
    assert_ok(scene, error);
    return scene;
}

static void every_scene_is_listed_and_loads_from_any_folder(void **state) {
    (void)state;
    assert_int_equal(chdir("/"), 0);
    size_t count = 0;
    for (const BuiltinFile *file = builtin_files; file->name; file++) {
        if (!text_has_extension(file->name, ".json"))
            continue;
        assert_non_null(rt_builtin_scene_at(count));
        rt_scene *scene = load(rt_builtin_scene_at(count++)->name);
        const rt_settings settings = rt_scene_settings(scene, 0, 0);
        rt_error error;
        assert_ok(camera_check(&settings.camera, &error), error);
        rt_scene_destroy(scene);
    }
    assert_int_equal(count, 17);
    assert_null(rt_builtin_scene_at(count));
}

static void assert_rounded(double rounded, double exact) {
    assert_near(rounded, exact, 1e-5 * fabs(exact) + 1e-9);
}

static void assert_same_object(const rt_scene *ours, const rt_scene *theirs, size_t index) {
    const SceneObject *a = &ours->objects.items[index], *b = &theirs->objects.items[index];
    assert_int_equal(a->kind, b->kind);
    for (int column = 0; column < 4; column++) {
        const Point gap = point_subtract(affine_column(&a->transform, column),
                                         affine_column(&b->transform, column));
        assert_near(point_length(gap), 0, 1e-3);
    }
    assert_near(point_length(point_subtract(a->motion, b->motion)), 0, 1e-4);

    const SceneMaterial *x = &ours->materials.items[a->material];
    const SceneMaterial *y = &theirs->materials.items[b->material];
    assert_true(x->kind == y->kind && x->two_sided == y->two_sided);
    assert_rounded(x->fuzz + x->ior + x->density, y->fuzz + y->ior + y->density);
    for (int channel = 0; channel < 3; channel++)
        assert_rounded(x->color[channel], y->color[channel]);
}

// So that what the image tests show about the reference scenes holds for the built-in ones.
static void book_scenes_equal_their_references(void **state) {
    (void)state;
    static const char *const names[] = {
        "three-spheres", "cover",   "bouncing",      "quads",         "planet",
        "simple-light",  "cornell", "cornell-smoke", "cornell-glass", "next-week"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[4096];
        snprintf(path, sizeof path, SOURCE_DIR "/tests/reference/%s.json", names[i]);
        rt_scene *ours = load(names[i]), *theirs = load(path);
        assert_int_equal(ours->objects.count, theirs->objects.count);
        assert_int_equal(ours->bitmaps.count, theirs->bitmaps.count);
        assert_rounded(ours->cameras.items[0].aperture, theirs->cameras.items[0].aperture);
        for (size_t object = 0; object < ours->objects.count; object++)
            assert_same_object(ours, theirs, object);
        rt_scene_destroy(ours);
        rt_scene_destroy(theirs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_is_listed_and_loads_from_any_folder),
        cmocka_unit_test(book_scenes_equal_their_references),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
