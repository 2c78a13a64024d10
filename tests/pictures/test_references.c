// Every scene of tests/reference against the picture that another program made of it.
#include <stdio.h>

#include "base/memory.h"
#include "support/picture.h"
#include "support/render.h"

static const char *reference_path(const char *name, const char *extension) {
    char file[128];
    assert_true(snprintf(file, sizeof file, "tests/reference/%s.%s", name, extension) > 0);
    return source_path(file);
}

static void check_reference(rt_device *device, const char *name, uint32_t spp) {
    rt_error error;
    rt_image *reference = rt_image_load(reference_path(name, "pfm"), &error);
    assert_ok(reference, error);
    rt_image *render = render_scene(device, load_scene(reference_path(name, "json")),
                                    (Shot){reference->width, reference->height, .spp = spp});
    const PictureBias bias = picture_bias(render, reference);
    print_message("mean off by %.2f%%, %.1f%% of blocks off\n", 100 * bias.mean_error,
                  100 * bias.blocks_off);
    assert_same_picture(render, reference);
    rt_image_destroy(render);
    rt_image_destroy(reference);
}

// With the samples that each needs for its noise to pass.
#define REFERENCES(X)                                                                              \
    X(spheres, "spheres", 128)                                                                     \
    X(three_spheres, "three-spheres", 256)                                                         \
    X(cover, "cover", 128)                                                                         \
    X(bouncing, "bouncing", 256)                                                                   \
    X(quads, "quads", 64)                                                                          \
    X(planet, "planet", 32)                                                                        \
    X(simple_light, "simple-light", 128)                                                           \
    X(cornell, "cornell", 512)                                                                     \
    X(cornell_smoke, "cornell-smoke", 256)                                                         \
    X(cornell_glass, "cornell-glass", 3072)                                                        \
    X(next_week, "next-week", 2048)

#define DEFINE_TEST(function, name, spp)                                                           \
    static void function(void **state) {                                                           \
        check_reference(*state, name, spp);                                                        \
    }
REFERENCES(DEFINE_TEST)

int main(void) {
#define LIST_TEST(function, name, spp) cmocka_unit_test(function),
    const struct CMUnitTest tests[] = {REFERENCES(LIST_TEST)};
    return run_on_both_back_ends(tests);
}
