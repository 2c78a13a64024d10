// Help, and command lines that are wrong.
#include <string.h>

#include "support/check.h"
#include "support/shell.h"

static void help_lists_commands_and_their_own_options(void **state) {
    (void)state;
    const char *help = shell_ok("rt --help");
    assert_contains(help, "rt diff A B");
    assert_contains(help, "--tonemap raw|gamma2|srgb|neutral");
    assert_null(strstr(help, "--max-rmse"));

    help = shell_ok("rt diff -h");
    assert_contains(help, "--max-rmse X");
    assert_null(strstr(help, "--spp"));
    assert_string_equal(shell_ok("rt --help | sed -n '/.\\{101\\}/p'"), "");
}

static void the_manual_has_every_option(void **state) {
    (void)state;
    shell_ok(
        "for command in render merge diff bench vecadd; do rt $command --help || exit; done >help");
    shell_ok("for option in $(grep -o -e '--[a-z-]*' help); do"
             "  grep -q -e \"$option[ \\`]\" '" SOURCE_DIR "/docs/command-line.md' ||"
             "  { echo $option; exit 1; }; done");
}

static void version_is_the_librarys(void **state) {
    (void)state;
    assert_contains(shell_ok("rt --version"), rt_version());
    assert_contains(shell_ok("rt --version --json"), "{\"version\": \"");
}

static void slips_get_a_suggestion(void **state) {
    (void)state;
    assert_refused("rt --widht 8", 2, "unknown option '--widht'; did you mean '--width'?");
    assert_refused("rt -spp 8", 2, "did you mean '--spp'?");
    assert_refused("rt --zzzzzzzz", 2, "rt --help");
    assert_refused("rt dif a.png b.png", 2, "did you mean 'diff'?");
    assert_refused("rt Covre", 2, "did you mean 'cover'?");
    assert_refused("rt bench gradeint", 2, "did you mean 'gradient'?");
}

static void numbers_are_strict(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"rt --width 0", "--width takes a whole number from 1 to 65536, not '0'"},
        {"rt --width 65537", "--width"},
        {"rt --width 8x", "'8x'"},
        {"rt --width 1.5", "--width"},
        {"rt --width ' 8'", "--width"},
        {"rt --width 0x10", "--width"},
        {"rt --spp -1", "--spp"},
        {"rt --seed 4294967296", "--seed"},
        {"rt --seed 18446744073709551617", "--seed"},
        {"rt --exposure nan", "--exposure"},
        {"rt --exposure 1,5", "--exposure"},
        {"rt --focus 1e999", "--focus"},
        {"rt --vfov 180", "--vfov"},
        {"rt --from 1,2", "X,Y,Z"},
        {"rt --from 1,2,3,4", "X,Y,Z"},
        {"rt --at 1,,3", "X,Y,Z"},
        {"rt --env 1,-1,1", "--env"},
        {"rt vecadd --n 0", "--n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cases[i][0], 2, cases[i][1]);
}

static void wrong_shapes_are_refused(void **state) {
    (void)state;
    assert_refused("rt --spp", 2, "--spp needs a value");
    assert_refused("rt --spp=", 2, "--spp needs a value");
    assert_refused("rt -o --json", 2, "-o needs a value");
    assert_refused("rt --json=yes", 2, "takes no value");
    assert_refused("rt --backend cuda", 2, "auto|vulkan|cpu");
    assert_refused("rt devices --spp 4", 2, "--spp does not apply to 'rt devices'");
    assert_refused("rt --max-rmse 1", 2, "does not apply");
    assert_refused("rt scenes cover", 2, "unexpected argument 'cover'");
    assert_refused("rt diff a.png", 2, "rt diff A B");
    assert_refused("rt -o - --json", 2, "standard output");
    assert_refused("rt --backend cpu --device 0", 2, "--device");
    assert_refused("rt --ascii -o a.png", 2, ".ppm");
}

static void options_may_come_before_the_command(void **state) {
    (void)state;
    assert_contains(shell_ok("rt --backend cpu --n=5 vecadd"), "add of 5 elements");
    assert_refused("rt --backend cpu -- --absent.json", 1, "--absent.json");
}

static void echoed_arguments_are_plain_text(void **state) {
    (void)state;
    assert_refused("rt --spp \"$(printf 'a\\033[2J\\n\\377é')\"", 2, "'a?[2J\?\?é'");
}

static void lost_output_is_a_failure(void **state) {
    (void)state;
    assert_refused("rt --help >/dev/full", 1, "standard output");
    assert_refused("rt scenes --json >/dev/full", 1, "standard output");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_lists_commands_and_their_own_options),
        cmocka_unit_test(the_manual_has_every_option),
        cmocka_unit_test(version_is_the_librarys),
        cmocka_unit_test(slips_get_a_suggestion),
        cmocka_unit_test(numbers_are_strict),
        cmocka_unit_test(wrong_shapes_are_refused),
        cmocka_unit_test(options_may_come_before_the_command),
        cmocka_unit_test(echoed_arguments_are_plain_text),
        cmocka_unit_test(lost_output_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
