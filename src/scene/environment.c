#include "scene/environment.h"

#include "base/limits.h"
#include "scene/studio.h"

// An environment has a bitmap to itself, so its successor may take the slot.
static Bitmap *vacate_environment(rt_scene *scene) {
    if (scene->backdrop.kind != BACKDROP_IMAGE)
        return NULL;
    Bitmap *slot = &scene->bitmaps.items[scene->backdrop.bitmap];
    bitmap_free(slot);
    return slot;
}

// Takes over the bitmap, even on failure.
static bool set_environment(rt_scene *scene, Bitmap *bitmap, rt_error *error) {
    Bitmap *slot = vacate_environment(scene);
    if (!slot)
        slot = array_push(&scene->bitmaps, error);
    if (!slot) {
        bitmap_free(bitmap);
        return false;
    }
    *slot = *bitmap;
    scene->backdrop = (SceneBackdrop){.kind = BACKDROP_IMAGE,
                                      .color = {1, 1, 1},
                                      .bitmap = (uint32_t)(slot - scene->bitmaps.items)};
    return true;
}

bool rt_scene_set_environment_file(rt_scene *scene, const char *path, rt_error *error) {
    Bitmap bitmap = {0};
    return bitmap_read(path, &bitmap, error) && set_environment(scene, &bitmap, error);
}

bool rt_scene_set_environment_color(rt_scene *scene, const float rgb[3], rt_error *error) {
    for (int channel = 0; channel < 3; channel++)
        if (!(rgb[channel] >= 0 && rgb[channel] <= MAX_COORDINATE))
            return fail(error, RT_ERROR_ARGUMENT, "an environment's colour must be from 0 to 1e15");
    scene->backdrop = (SceneBackdrop){.kind = BACKDROP_COLOR, .color = {rgb[0], rgb[1], rgb[2]}};
    return true;
}

bool scene_light_by_default(rt_scene *scene, rt_error *error) {
    Bitmap studio = {0};
    return studio_generate(&studio, error) && set_environment(scene, &studio, error);
}
