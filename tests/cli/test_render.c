// What the options of a render do.
#include "json_output.h"
#include "support/scratch.h"

#define SMALL " --width 16 --height 8 --spp 2 --backend cpu "
#define NO_VULKAN "VK_DRIVER_FILES=/nonexistent VK_ICD_FILENAMES=/nonexistent "

static void the_gradient_is_the_series_file(void **state) {
    (void)state;
    const char *sum = "eb93d1bdd9f7410b3ec7e68af869fb31469e359b0f6168e3c07003dae2848fad";
    assert_contains(shell_ok("rt gradient --width 1200 --height 600 --ascii --backend cpu -o g.ppm"
                             "&& sha256sum g.ppm"),
                    sum);
    assert_contains(shell_ok("rt gradient --width=1200 --height=600 --ascii --backend=vulkan -o -"
                             "| sha256sum"),
                    sum);
}

static void check_report(const json_t *report, const char *backend) {
    assert_string_equal(text(report, "backend"), backend);
    assert_true(strlen(text(report, "device")) > 0);
    assert_near(number(report, "width"), 16, 0);
    assert_near(number(report, "height"), 8, 0);
    assert_near(number(report, "spp"), 2, 0);
    assert_true(json_is_array(member(report, "warnings")));
    assert_true(number(member(report, "camera"), "vfov") > 0);
    const json_t *times = member(report, "time_ms");
    static const char *const phases[] = {"startup", "load", "build", "render", "write"};
    for (size_t i = 0; i < sizeof phases / sizeof *phases; i++)
        assert_true(number(times, phases[i]) >= 0 &&
                    number(times, phases[i]) <= number(times, "total"));
}

static void json_describes_the_render(void **state) {
    (void)state;
    const json_t *report = json_line("rt sphere --json" SMALL);
    check_report(report, "cpu");
    assert_null(json_object_get(member(report, "time_ms"), "device"));

    report = json_line("rt sphere --json" SMALL "--backend vulkan");
    check_report(report, "vulkan");
    assert_true(number(member(report, "time_ms"), "device") > 0);
    assert_true(number(report, "longest_submit_ms") > 0);
}

static void json_stays_valid_for_any_file_name(void **state) {
    (void)state;
    const json_t *report = json_line("rt sky --json" SMALL "-o \"$(printf 'a\"\\377\\n.png')\"");
    assert_string_equal(json_string_value(json_array_get(member(report, "outputs"), 0)),
                        "a\"\?\?.png");
}

static void only_auto_goes_on_without_vulkan(void **state) {
    (void)state;
    const Outcome *outcome = shell(NO_VULKAN "rt sky --width 8");
    assert_int_equal(outcome->code, 0);
    assert_contains(outcome->err, "(cpu)");
    assert_refused(NO_VULKAN "rt sky --backend vulkan", 1, "Vulkan");
    assert_refused("rt sky --device no-such-card", 1, "no-such-card");
    assert_string_equal(shell("rt sky --quiet" SMALL)->err, "");
}

static void one_side_keeps_the_aspect(void **state) {
    (void)state;
    assert_near(number(json_line("rt --width 20 --spp 1 --backend cpu --json"), "height"), 10, 0);
    assert_near(number(json_line("rt --height 6 --spp 1 --backend cpu --json"), "width"), 12, 0);
}

static double component(const json_t *camera, const char *key, size_t index) {
    return json_number_value(json_array_get(member(camera, key), index));
}

static void camera_options_override_only_what_they_name(void **state) {
    (void)state;
    scratch_write_text("lens.json", "{\"objects\": [], \"camera\": {\"from\": [0, 0, 5],"
                                    "\"at\": [0, 1, 0], \"vfov\": 30, \"aperture\": 0.5,"
                                    "\"focus\": 4}}");
    const json_t *camera = member(json_line("rt lens.json --json --vfov 50" SMALL), "camera");
    assert_near(number(camera, "vfov"), 50, 0);
    assert_near(number(camera, "focus"), 4, 0);
    assert_near(component(camera, "from", 2), 5, 0);

    camera = member(json_line("rt lens.json --json --from -1.5,2,3e1" SMALL), "camera");
    assert_near(component(camera, "from", 0), -1.5, 0);
    assert_near(component(camera, "from", 2), 30, 0);
    assert_near(component(camera, "at", 1), 1, 0);
    assert_near(number(camera, "aperture"), 0.5, 0);
    assert_near(number(camera, "focus"), 0, 0);

    camera = member(json_line("rt lens.json --json --from 0,9,0 --focus 7" SMALL), "camera");
    assert_near(number(camera, "focus"), 7, 0);
    assert_near(component(camera, "up", 2), -1, 0);

    assert_refused("rt lens.json --from 0,1,0" SMALL, 2, "camera");
    assert_refused("rt lens.json --camera 3" SMALL, 2, "camera");
}

static void environment_exposure_and_tone_map_reach_the_pixels(void **state) {
    (void)state;
    assert_string_equal(shell_ok("rt sky --width 1 --height 1 --backend cpu --env 0.25,0,1"
                                 " --tonemap raw --exposure 1 --ascii -o -"),
                        "P3\n1 1\n255\n127 0 255\n");
    assert_refused("rt sky --env absent.hdr" SMALL, 1, "absent.hdr");
}

static void sampling_options_change_the_picture_and_threads_do_not(void **state) {
    (void)state;
    shell_ok("rt cornell -o base.pfm --threads 1" SMALL);
    shell_ok("rt cornell -o same.pfm --threads 3" SMALL "&& cmp base.pfm same.pfm");
    static const char *const options[] = {"--seed 1", "--depth 1", "--spp 3",
                                          "--integrator normals", "--no-light-sampling"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        assert_int_equal(shell("rt cornell -o other.pfm" SMALL "%s", options[i])->code, 0);
        assert_int_equal(shell("cmp base.pfm other.pfm")->code, 1);
    }
}

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n"

static void model_options_reach_the_reader(void **state) {
    (void)state;
    scratch_write_text("shared.mtl", "newmtl red\nKd 1 0 0\n");
    scratch_write_text("models/outside.obj", "mtllib ../shared.mtl\nusemtl red\n" TRIANGLE);
    assert_refused("rt models/outside.obj --strict" SMALL, 1, "--asset-root");
    shell_ok("rt models/outside.obj --strict --asset-root ." SMALL);

    scratch_write_text("lacking.obj", "mtllib absent.mtl\n" TRIANGLE);
    const json_t *warnings = member(json_line("rt lacking.obj --json" SMALL), "warnings");
    assert_contains(json_string_value(json_array_get(warnings, 0)), "absent.mtl");
    assert_contains(shell("rt lacking.obj --quiet" SMALL)->err, "rt: warning: ");
    assert_refused("rt lacking.obj --strict" SMALL, 1, "absent.mtl");

    shell_ok("rt lacking.obj -o y.pfm" SMALL "&& rt lacking.obj -o z.pfm --up-axis z" SMALL);
    assert_int_equal(shell("cmp y.pfm z.pfm")->code, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gradient_is_the_series_file),
        cmocka_unit_test(json_describes_the_render),
        cmocka_unit_test(json_stays_valid_for_any_file_name),
        cmocka_unit_test(only_auto_goes_on_without_vulkan),
        cmocka_unit_test(one_side_keeps_the_aspect),
        cmocka_unit_test(camera_options_override_only_what_they_name),
        cmocka_unit_test(environment_exposure_and_tone_map_reach_the_pixels),
        cmocka_unit_test(sampling_options_change_the_picture_and_threads_do_not),
        cmocka_unit_test(model_options_reach_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
