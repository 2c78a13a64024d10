#include "support/scene_text.h"

#include <string.h>

#include "support/check.h"
#include "support/scratch.h"

const char *scene_text_write(const char *name, const char *text) {
    char *json = strdup(text);
    assert_non_null(json);
    for (char *quote = json; quote && (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *path = scratch_write_text(name, json);
    free(json);
    return path;
}

rt_scene *scene_text_load(const char *text) {
    rt_error error;
    rt_scene *scene = rt_scene_load(scene_text_write("scene.json", text), NULL, &error);
    assert_ok(scene, error);
    return scene;
}
