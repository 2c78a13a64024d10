// Renders each model file in a folder tree on both back ends, and compares the pictures.
#include <ftw.h>
#include <string.h>

#include "import/formats.h"
#include "support/devices.h"
#include "support/same_paths.h"

static ARRAY(struct CMUnitTest) tests;
static rt_device *cpu, *vulkan;

static void back_ends_agree(void **path) {
    const Shot shot = {.height = 45, .spp = 16};
    const Baseline baseline = render_baseline(cpu, load_scene(*path), shot);
    assert_same_paths(render_scene(vulkan, load_scene(*path), shot), baseline);
    rt_image_destroy(baseline.image);
}

static int add_test(const char *path, const struct stat *status, int type) {
    (void)status;
    if (type != FTW_F || !model_format_known(path))
        return 0;
    rt_error error;
    struct CMUnitTest *test = array_push(&tests, &error);
    char *copy = test ? strdup(path) : NULL;
    if (!copy)
        return -1;
    *test = (struct CMUnitTest){copy, back_ends_agree, .initial_state = copy};
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2 || ftw(argv[1], add_test, 16) != 0 || tests.count == 0) {
        print_error("usage: compare_models FOLDER, which must hold a model\n");
        return 2;
    }
    cpu = open_cpu_device(0);
    vulkan = open_vulkan_device();
    const int failed = _cmocka_run_group_tests("models", tests.items, tests.count, NULL, NULL);
    rt_device_destroy(vulkan);
    rt_device_destroy(cpu);
    for (size_t i = 0; i < tests.count; i++)
        free(tests.items[i].initial_state);
    free(tests.items);
    return failed != 0;
}
