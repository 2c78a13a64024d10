// The commands other than rendering.
#include <math.h>

#include "json_output.h"
#include "support/scratch.h"

static void diff_measures_and_judges(void **state) {
    (void)state;
    scratch_write_text("a.ppm", "P3\n1 1\n255\n0 0 0\n");
    scratch_write_text("b.ppm", "P3\n1 1\n255\n51 0 0\n");
    scratch_write_text("wide.ppm", "P3\n2 1\n255\n0 0 0 0 0 0\n");

    assert_string_equal(shell_ok("rt diff a.ppm a.ppm"), "RMSE 0  PSNR inf dB  largest error 0\n");
    assert_true(json_is_null(member(json_line("rt diff a.ppm a.ppm --json"), "psnr")));
    assert_int_equal(shell("rt diff a.ppm b.ppm")->code, 1);
    assert_int_equal(shell("rt diff a.ppm b.ppm --max-rmse 0.11")->code, 1);

    const json_t *result = json_line("rt diff a.ppm b.ppm --max-rmse 0.12 --json -o heat.png");
    assert_near(number(result, "rmse"), 0.2 / sqrt(3), 1e-6);
    assert_near(number(result, "psnr"), 10 * log10(75), 1e-3);
    assert_near(number(result, "max_error"), 0.2, 1e-6);
    assert_int_equal(shell("rt diff heat.png a.ppm")->code, 1);

    assert_refused("rt diff a.ppm absent.ppm", 2, "absent.ppm");
    assert_refused("rt diff a.ppm wide.ppm", 2, "size");
    assert_refused("rt diff a.ppm b.ppm -o a.ppm/heat.png", 2, "a.ppm/heat.png");
    assert_refused("rt diff a.ppm a.ppm >/dev/full", 2, "standard output");
}

static void bench_sets_cpu_beside_vulkan(void **state) {
    (void)state;
    const json_t *lines = json_lines("rt bench sky three-spheres --width 48 --spp 4 --json");
    assert_int_equal(json_array_size(lines), 4);
    for (size_t i = 0; i < 4; i++) {
        const json_t *line = json_array_get(lines, i);
        assert_string_equal(text(line, "scene"), i < 2 ? "sky" : "three-spheres");
        assert_string_equal(text(line, "backend"), i % 2 ? "vulkan" : "cpu");
        assert_near(number(line, "spp"), 4, 0);
        assert_true(number(line, "msamples_per_second") > 0);
        assert_true(json_is_true(member(line, "agree")));
    }
    const char *table = shell_ok("rt bench sky --width 16 --spp 1");
    assert_contains(table, "Msamples/s");
    assert_contains(table, "The pictures agree");
    assert_refused("rt bench sky --device no-such-card", 1, "no-such-card");
    assert_refused("VK_DRIVER_FILES=/nonexistent rt bench sky --backend vulkan", 1, "Vulkan");
    assert_string_equal(text(json_line("rt bench sky --width 16 --backend cpu --json"), "backend"),
                        "cpu");
}

static void bench_goes_on_after_a_bad_scene_and_without_vulkan(void **state) {
    (void)state;
    const Outcome *outcome = shell("VK_DRIVER_FILES=/nonexistent "
                                   "rt bench absent.json sky --width 16 --spp 1");
    assert_int_equal(outcome->code, 1);
    assert_contains(outcome->err, "timing the CPU alone");
    assert_contains(outcome->err, "absent.json");
    assert_contains(outcome->out, "sky: 16x");
    assert_null(strstr(outcome->out, "agree"));
}

static void vecadd_runs_on_both_back_ends(void **state) {
    (void)state;
    const json_t *result = json_line("rt vecadd --op saxpy --n 1001 --backend vulkan --json");
    assert_string_equal(text(result, "op"), "saxpy");
    assert_string_equal(text(result, "backend"), "vulkan");
    assert_near(number(result, "n"), 1001, 0);
    assert_true(number(result, "gigabytes_per_second") >= 0);
    assert_contains(shell_ok("rt vecadd --op scale --n 1 --backend cpu"), "GB/s");
}

static void devices_are_numbered_as_the_option_takes_them(void **state) {
    (void)state;
    assert_contains(shell_ok("rt devices"), "\ncpu ");
    const json_t *lines = json_lines("rt devices --json");
    assert_true(number(json_array_get(lines, json_array_size(lines) - 1), "threads") >= 1);
    json_t *first = json_incref(json_array_get(lines, 0));
    assert_near(number(first, "index"), 0, 0);
    assert_string_equal(text(json_line("rt vecadd --n 1 --device 0 --json"), "device"),
                        text(first, "device"));
    json_decref(first);
}

static void every_listed_scene_renders(void **state) {
    (void)state;
    assert_contains(shell_ok("rt scenes"), "\ncover ");
    const json_t *lines = json_lines("rt scenes --json");
    assert_true(json_array_size(lines) >= 8);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const Outcome *outcome = shell("rt %s --width 8 --spp 1 --backend cpu --strict --quiet",
                                       text(json_array_get(lines, i), "name"));
        assert_string_equal(outcome->err, "");
        assert_int_equal(outcome->code, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diff_measures_and_judges),
        cmocka_unit_test(bench_sets_cpu_beside_vulkan),
        cmocka_unit_test(bench_goes_on_after_a_bad_scene_and_without_vulkan),
        cmocka_unit_test(vecadd_runs_on_both_back_ends),
        cmocka_unit_test(devices_are_numbered_as_the_option_takes_them),
        cmocka_unit_test(every_listed_scene_renders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
