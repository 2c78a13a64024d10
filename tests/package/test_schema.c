// docs/scene.schema.json accepts and refuses what rt does.
#include <stdio.h>

#include "base/memory.h"
#include "support/check.h"
#include "support/scene_text.h"
#include "support/shell.h"

// Prints the files that it refuses.
#define VALIDATE                                                                                   \
    "xargs -d '\\n' jsonschema --error-format '{file_name}\n' '" SOURCE_DIR                        \
    "/docs/scene.schema.json'"

#define OBJECT(keys) "{'objects': [{" keys "}]}"
#define BALL(keys) OBJECT("'type': 'sphere', 'center': [0,0,0], 'material': {'type': 'glass'}" keys)
#define MATERIAL(keys) "{'objects': [], 'materials': {'m': {" keys "}}}"

static void every_scene_in_the_project_is_valid(void **state) {
    (void)state;
    // Of files with the same content, one.
    shell_ok("cd '" SOURCE_DIR "' && grep -rlZ --include='*.json' --exclude='*.schema.json'"
             " --exclude-dir='*fuzz*' '\"objects\"' scenes tests/reference bench docs examples |"
             " xargs -0 md5sum | sort | uniq -w 32 | cut -c 35- | sed 's/^/--instance=/' |"
             " tee \"$OLDPWD/checked\" | " VALIDATE);
    assert_contains(shell_ok("cat checked"), "scenes/next-week.json");
}

static void it_refuses_what_rt_refuses(void **state) {
    (void)state;
    static const char *const refused[] = {
        "{}",
        "{'objects': {}}",
        "{'objects': [], 'camra': {}}",
        "{'objects': [], 'version': 2}",
        "{'objects': [], 'camera': {'vfov': 180}}",
        "{'objects': [], 'render': {'spp': 1.5}}",
        "{'objects': [], 'render': {'tonemap': 'filmic'}}",
        "{'objects': [], 'background': {'type': 'color'}}",
        OBJECT("'type': 'torus'"),
        BALL(""),
        BALL(", 'radius': 0"),
        BALL(", 'radius': 1, 'center_end': [1,2]"),
        BALL(", 'radius': 1, 'transform': [{'scale': 2, 'rotate_x': 5}]"),
        MATERIAL("'type': 'fog'"),
        MATERIAL("'type': 'metal', 'fuzz': 2"),
        MATERIAL("'type': 'glass', 'color': [1,1,1]"),
        MATERIAL("'type': 'diffuse', 'color': [-1,0,0]"),
    };
    rt_error error;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        char name[32];
        snprintf(name, sizeof name, "case-bad-%zu.json", i);
        assert_fails_with(rt_scene_load(scene_text_write(name, refused[i]), NULL, &error), error,
                          name);
    }
    scene_text_write("case-good.json", BALL(", 'radius': 1, 'transform': [{'scale': 2}]"));
    shell_ok("printf -- '--instance=%s\\n' case-* | " VALIDATE
             " 2>&1 | grep ^case- | sort -u > refused");
    shell_ok("ls case-bad-* | sort | diff - refused >&2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_in_the_project_is_valid),
        cmocka_unit_test(it_refuses_what_rt_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
