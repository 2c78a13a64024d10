#include "robustness/small_render.h"

#include <string.h>

#include "base/memory.h"

bool small_pictures_equal(const SmallPicture *a, const SmallPicture *b) {
    for (size_t i = 0; i < COUNT_OF(a->rgba); i++)
        if (a->rgba[i] != b->rgba[i])
            return false;
    return true;
}

static rt_image *render(const rt_scene *scene, rt_backend backend, rt_error *error) {
    rt_settings settings = rt_scene_settings(scene, SMALL_SIDE, SMALL_SIDE);
    settings.spp = 1;
    settings.depth = 3;
    rt_world *world = rt_world_build(scene, &(rt_build_options){.threads = 1}, error);
    const rt_device_options options = {.backend = backend, .threads = 1};
    rt_device *device = world ? rt_device_open(&options, error) : NULL;
    rt_renderer *renderer = device ? rt_renderer_create(device, world, error) : NULL;
    rt_image *image = renderer ? rt_render(renderer, &settings, NULL, NULL, error) : NULL;
    rt_renderer_destroy(renderer);
    rt_device_destroy(device);
    rt_world_destroy(world);
    return image;
}

bool small_render(const char *source, rt_backend backend, const char *output, SmallPicture *picture,
                  rt_error *error) {
    rt_scene *scene = rt_scene_load(source, &(rt_load_options){.threads = 1}, error);
    rt_image *image = scene ? render(scene, backend, error) : NULL;
    rt_scene_destroy(scene);
    return small_picture_save(image, output, picture, error);
}

bool small_picture_save(rt_image *image, const char *output, SmallPicture *picture,
                        rt_error *error) {
    if (!image)
        return false;
    memcpy(picture->rgba, image->rgba, sizeof picture->rgba);
    const bool saved =
        !output || rt_image_save(image, output, &(rt_save_options){.threads = 1}, error);
    rt_image_destroy(image);
    return saved;
}
