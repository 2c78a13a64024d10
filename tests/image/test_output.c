#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output.h"
#include "support/check.h"
#include "support/images.h"
#include "support/scratch.h"

static bool save(const char *path, const void *data, size_t size, rt_error *error) {
    Output output;
    return output_open(&output, path, error) &&
           output_close(&output, output_write(&output, data, size, error), error);
}

static const char *const NAMES[] = {"a.ppm", "a.png", "a.pfm", "a.hdr", "a.exr"};

static void assert_content(const char *path, const char *text) {
    const Bytes file = must_read(path);
    assert_string_equal((const char *)file.data, text);
    free(file.data);
}

static void assert_no_litter(void) {
    glob_t found;
    assert_int_equal(glob(".rt-*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void new_files_follow_the_umask_and_old_ones_keep_their_mode(void **state) {
    (void)state;
    rt_error error;
    umask(027);
    assert_ok(save("mode", "old", 3, &error), error);
    assert_int_equal(mode_of("mode"), S_IFREG | 0640);
    assert_int_equal(chmod("mode", 0604), 0);
    assert_ok(save("mode", "new", 3, &error), error);
    assert_int_equal(mode_of("mode"), S_IFREG | 0604);
    assert_content("mode", "new");
}

static void the_old_file_stays_until_the_new_one_is_complete(void **state) {
    (void)state;
    rt_error error;
    const char *path = scratch_write_text("whole", "old");
    for (int complete = 0; complete < 2; complete++) {
        Output output;
        assert_ok(output_open(&output, path, &error), error);
        output.durable = true;
        assert_ok(output_write(&output, "new", 3, &error), error);
        assert_content(path, "old");
        assert_int_equal(output_close(&output, complete, &error), complete);
        assert_no_litter();
    }
    assert_content(path, "new");
}

static void links_are_followed_even_to_a_missing_file(void **state) {
    (void)state;
    rt_error error;
    assert_int_equal(symlink("../second", scratch_path("links/first")), 0);
    assert_int_equal(symlink(scratch_path("target"), "second"), 0);
    assert_ok(save("links/first", "one", 3, &error), error);
    assert_ok(save("links/first", "two", 3, &error), error);
    assert_true(S_ISLNK(mode_of("links/first")) && S_ISLNK(mode_of("second")));
    assert_content("target", "two");

    assert_int_equal(symlink("loop", "loop"), 0);
    assert_fails_with(save("loop", "", 0, &error), error, "loop: Too many levels");
}

static void folders_are_created_by_saving_but_not_by_checking(void **state) {
    (void)state;
    rt_error error;
    assert_ok(rt_image_check_path("new/caf\u00e9 2//a.PNG", &error), error);
    assert_int_not_equal(access("new", F_OK), 0);
    assert_no_litter();
    assert_ok(save("new/caf\u00e9 2//a.PNG", "new", 3, &error), error);
    assert_content("new/caf\u00e9 2/a.PNG", "new");
}

static void the_longest_name_works(void **state) {
    (void)state;
    rt_error error;
    char name[NAME_MAX + 2] = "";
    memset(name, 'n', NAME_MAX);
    assert_ok(save(name, "new", 3, &error), error);
    assert_content(name, "new");
    name[NAME_MAX] = 'n';
    assert_fails_with(output_check(name, &error), error, "too long");
}

static void bad_paths_are_reported_in_advance(void **state) {
    (void)state;
    rt_error error;
    assert_int_equal(mkdir("folder.png", 0700), 0);
    scratch_write_text("plain", "");
    assert_fails_with(rt_image_check_path("a.gif", &error), error, "a.gif: unknown image format");
    assert_fails_with(rt_image_check_path("folder.png", &error), error, "Is a directory");
    assert_fails_with(rt_image_check_path("plain/a.png", &error), error, "Not a directory");
    assert_fails_with(output_check("missing/", &error), error, "Is a directory");
    assert_fails_with(output_check("", &error), error, "No such file");
    assert_ok(rt_image_check_path("-", &error), error);
}

static void read_only_places_are_reported_in_advance(void **state) {
    (void)state;
    enum { NOBODY = 65534 };
    assert_int_equal(chmod(scratch_write_text("locked/old.png", "old"), 0444), 0);
    assert_int_equal(chmod("locked", 0555), 0);
    assert_int_equal(chmod(".", 0755), 0);
    const bool root = geteuid() == 0; // Root may write anywhere.
    assert_true(!root || setresuid(NOBODY, NOBODY, 0) == 0);
    rt_error for_old, for_new;
    const bool old = rt_image_check_path("locked/old.png", &for_old);
    const bool new = rt_image_check_path("locked/deeper/new.png", &for_new);
    assert_true(!root || setresuid(0, 0, 0) == 0);
    assert_int_equal(chmod("locked", 0700), 0);
    assert_fails_with(old, for_old, "locked/old.png: Permission denied");
    assert_fails_with(new, for_new, "locked/deeper/new.png: Permission denied");
}

// A limit on the size of files stands in for a full disk.
static void a_failed_write_keeps_the_old_file(void **state) {
    (void)state;
    rt_image *image = image_random(500, 400);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < 2 * COUNT_OF(NAMES); i++) {
        const char *path = scratch_write_text(NAMES[i / 2], "old");
        rt_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){i % 2 ? 100000 : 10, usual.rlim_max});
        const bool saved = rt_image_save(image, path, &(rt_save_options){.threads = 4}, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_fails_with(saved, error, "File too large");
        assert_int_equal(error.status, RT_ERROR_IO);
        assert_content(path, "old");
        assert_no_litter();
    }
    rt_image_destroy(image);
}

static void assert_pipe_holds(int reader, Bytes expected) {
    uint8_t received[4096];
    assert_int_equal(read(reader, received, sizeof received), expected.size);
    assert_memory_equal(received, expected.data, expected.size);
    free(expected.data);
    close(reader);
}

static void a_pipe_receives_every_format(void **state) {
    (void)state;
    rt_image *image = image_random(9, 2);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const Bytes expected = must_encode(image, NAMES[i], (rt_save_options){0});
        assert_true(unlink(NAMES[i]) == 0 && mkfifo(NAMES[i], 0600) == 0);
        rt_error error;
        assert_ok(rt_image_check_path(NAMES[i], &error), error);
        const int reader = open(NAMES[i], O_RDONLY | O_NONBLOCK);
        assert_ok(rt_image_save(image, NAMES[i], &(rt_save_options){0}, &error), error);
        assert_pipe_holds(reader, expected);
        assert_true(S_ISFIFO(mode_of(NAMES[i])) && unlink(NAMES[i]) == 0);
    }
    rt_image_destroy(image);
}

static void a_dash_is_ppm_on_standard_output(void **state) {
    (void)state;
    rt_image *image = image_random(9, 2);
    int ends[2];
    const int usual = dup(STDOUT_FILENO);
    assert_true(pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
    rt_error error;
    const bool saved = rt_image_save(image, "-", &(rt_save_options){0}, &error);
    assert_true(dup2(usual, STDOUT_FILENO) >= 0);
    assert_ok(saved, error);
    assert_pipe_holds(ends[0], must_encode(image, "dash.ppm", (rt_save_options){0}));
    rt_image_destroy(image);
}

static int enter_scratch_folder(void **state) {
    (void)state;
    return chdir(scratch_path("."));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_files_follow_the_umask_and_old_ones_keep_their_mode),
        cmocka_unit_test(the_old_file_stays_until_the_new_one_is_complete),
        cmocka_unit_test(links_are_followed_even_to_a_missing_file),
        cmocka_unit_test(folders_are_created_by_saving_but_not_by_checking),
        cmocka_unit_test(the_longest_name_works),
        cmocka_unit_test(bad_paths_are_reported_in_advance),
        cmocka_unit_test(read_only_places_are_reported_in_advance),
        cmocka_unit_test(a_failed_write_keeps_the_old_file),
        cmocka_unit_test(a_pipe_receives_every_format),
        cmocka_unit_test(a_dash_is_ppm_on_standard_output),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, NULL);
}
