// Files as people and their programs save them, read by a program in any locale.
#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "robustness/small_render.h"
#include "support/check.h"
#include "support/scratch.h"
#include "support/shell.h"

static const char *const text_files[] = {"shapes.json",  "models.json", "materials.gltf",
                                         "polygons.obj", "text.ply",    "text.stl"};

static SmallPicture picture_of(const char *name) {
    SmallPicture picture;
    rt_error error;
    assert_ok(small_render(scratch_path(name), RT_BACKEND_CPU, NULL, &picture, &error), error);
    return picture;
}

static SmallPicture clean_pictures[COUNT_OF(text_files)];

static int render_clean_files(void **state) {
    (void)state;
    shell_ok("cp " SEED("*") " .");
    for (size_t i = 0; i < COUNT_OF(text_files); i++)
        clean_pictures[i] = picture_of(text_files[i]);
    return 0;
}

// Each file has the name of the clean one, after `prefix`.
static void assert_same_pictures(const char *prefix, bool upper_case) {
    for (size_t i = 0; i < COUNT_OF(text_files); i++) {
        char name[256];
        const int length = snprintf(name, sizeof name, "%s%s", prefix, text_files[i]);
        for (int at = (int)strlen(prefix); upper_case && at < length; at++)
            name[at] = (char)toupper(name[at]);
        const SmallPicture picture = picture_of(name);
        if (!small_pictures_equal(&picture, &clean_pictures[i]))
            fail_msg("%s gives another picture", name);
    }
}

// Copies all files into `folder`, those that are text through `filter`.
static void save_as(const char *folder, const char *filter) {
    const Outcome *outcome = shell("mkdir '%s' && cp *.* '%s' && "
                                   "for f in *.json *.gltf *.obj *.mtl text.* ascii.ppm; do "
                                   "(%s) <$f >'%s'/$f; done",
                                   folder, folder, filter, folder);
    assert_int_equal(outcome->code, 0);
}

static void a_byte_order_mark_changes_nothing(void **state) {
    (void)state;
    save_as("marked", "[ $f = ascii.ppm ] || printf '\\357\\273\\277'; cat");
    assert_same_pictures("marked/", false);
}

static void line_ends_change_nothing(void **state) {
    (void)state;
    save_as("windows", "sed 's/$/\\r/'");
    assert_same_pictures("windows/", false);
    save_as("unfinished", "head -c -1");
    assert_same_pictures("unfinished/", false);
}

static void names_change_nothing(void **state) {
    (void)state;
    save_as("mes modèles 100%", "cat");
    shell_ok("cd mes* && for f in *; do cp $f \"é ü $(echo $f | tr a-z A-Z)\"; done");
    assert_same_pictures("mes modèles 100%/é ü ", true);
}

// Turkish has a decimal comma, and there the lower case of I is not i.
static void the_locale_changes_nothing(void **state) {
    (void)state;
    shell_ok("localedef -i tr_TR -f ISO-8859-9 ./comma");
    setenv("LOCPATH", scratch_path(""), true);
    assert_non_null(setlocale(LC_ALL, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_same_pictures("", false);
    setlocale(LC_ALL, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_order_mark_changes_nothing),
        cmocka_unit_test(line_ends_change_nothing),
        cmocka_unit_test(names_change_nothing),
        cmocka_unit_test(the_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, render_clean_files, NULL);
}
