#pragma once

#include <string.h>

#include <rt/rt.h>

// Builds, renders and frees, without assertions, so that any thread may call it.
static inline rt_image *render_once(rt_device *device, const rt_scene *scene, uint32_t side,
                                    uint32_t spp, rt_error *error) {
    rt_settings settings = rt_scene_settings(scene, side, side);
    settings.spp = spp;
    rt_world *world = rt_world_build(scene, NULL, error);
    rt_renderer *renderer = world ? rt_renderer_create(device, world, error) : NULL;
    rt_image *image = renderer ? rt_render(renderer, &settings, NULL, NULL, error) : NULL;
    rt_renderer_destroy(renderer);
    rt_world_destroy(world);
    return image;
}

static inline bool same_bytes(const rt_image *a, const rt_image *b) {
    return a->width == b->width && a->height == b->height &&
           memcmp((const void *)a->rgba, (const void *)b->rgba,
                  sizeof(float[4]) * a->width * a->height) == 0;
}
