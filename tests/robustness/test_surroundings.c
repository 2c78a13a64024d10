// The program on a machine where something is missing, full, read-only or broken.
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "support/check.h"
#include "support/scratch.h"
#include "support/shell.h"

#define RENDER BINARY_DIR "/rt normals --width 16 --spp 1"
#define ON_VULKAN RENDER " --backend vulkan"

static void a_full_disk_leaves_the_old_files_and_no_others(void **state) {
    (void)state;
    const char *const formats[] = {"ppm", "png", "pfm", "hdr", "exr"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const Outcome *outcome = shell("rm -rf full; mkdir full; echo old >full/a.%s; ulimit -f 1; "
                                       "rt cover --backend cpu --width 64 --spp 1 -o full/a.%s",
                                       formats[i], formats[i]);
        assert_int_equal(outcome->code, 1);
        assert_contains(outcome->err, "cannot write full/a.");
        assert_string_equal(shell_ok("cat full/*; ls -A full | wc -l"), "old\n1\n");
    }
}

static void a_closed_pipe_is_an_error(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_int_equal(dup2(ends[1], 9), 9);
    assert_refused(RENDER " --backend cpu -o - >&9", 1, "Broken pipe");
    assert_refused(RENDER " --backend cpu -o piped.ppm --quiet --json >&9", 1, "Broken pipe");
}

// A file that the program opens may then get the number of a standard stream.
static void closed_streams_do_not_spoil_the_picture(void **state) {
    (void)state;
    shell_ok(RENDER " --backend cpu -o open.ppm && " RENDER
                    " --backend cpu -o closed.ppm <&- >&- 2>&- && cmp open.ppm closed.ppm");
    assert_refused(RENDER " --backend cpu -o - >&-", 1, "cannot write");
}

// Its shader is quick to compile, and it checks its own result.
#define COMPUTE BINARY_DIR "/rt vecadd --n 100 --backend vulkan"

static void home_and_environment_may_be_useless(void **state) {
    (void)state;
    // Not even root can write to /proc.
    shell_ok("HOME=/proc XDG_CACHE_HOME=/proc " COMPUTE);
    shell_ok("env -i " ON_VULKAN " -o a.ppm");
}

// The cache is the driver's; rt keeps none of its own.
static void a_corrupt_pipeline_cache_changes_nothing(void **state) {
    (void)state;
    shell_ok("export XDG_CACHE_HOME=$PWD/cache; mkdir cache; " COMPUTE " && "
             "find cache -type f -exec shred -x -n 1 {} + && " COMPUTE);
}

static void without_a_loader_only_the_cpu_is_left(void **state) {
    (void)state;
    scratch_write_text("broken/libvulkan.so.1", "not a library");
    assert_contains(shell_ok("LD_LIBRARY_PATH=broken " RENDER " -o a.ppm --json"),
                    "\"backend\": \"cpu\"");
    assert_refused("LD_LIBRARY_PATH=broken " ON_VULKAN " -o a.ppm", 1, "libvulkan.so.1");
}

static void names_from_files_stay_plain_text(void **state) {
    (void)state;
    // An escape sequence, a bell, an 8-bit control, Latin-1, and U+202E, which reverses the line.
    const char name[] = {'(',    0x1b,   '[',    '2',    'J',    7,   '\xc2',
                         '\x9b', '\xe9', '\xe2', '\x80', '\xae', 'z', 0};
    shell("printf 'v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nusemtl %%s\\nf 1 2 3\\n' '%s' >names.obj", name);
    const Outcome *outcome = shell("rt names.obj --backend cpu --width 8 --spp 1 -o a.ppm --json");
    assert_contains(outcome->err, "\"(?[2J???????z\"");
    assert_contains(outcome->out, "\\\"(?[2J???????z\\\"");

    scratch_write_text("names.gltf", "{\"asset\": {\"version\": \"2.0\"}, "
                                     "\"extensionsRequired\": [\"a\\nb\\u001b]0;c\\u0007\"]}");
    assert_refused("rt names.gltf --backend cpu -o a.ppm", 1, "a?b?]0;c?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_leaves_the_old_files_and_no_others),
        cmocka_unit_test(a_closed_pipe_is_an_error),
        cmocka_unit_test(closed_streams_do_not_spoil_the_picture),
        cmocka_unit_test(home_and_environment_may_be_useless),
        cmocka_unit_test(a_corrupt_pipeline_cache_changes_nothing),
        cmocka_unit_test(without_a_loader_only_the_cpu_is_left),
        cmocka_unit_test(names_from_files_stay_plain_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
