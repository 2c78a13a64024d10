// A scene on a device, for the tests of long renders.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "render/renderer.h"
#include "support/check.h"
#include "support/devices.h"
#include "support/images.h"
#include "support/render.h"
#include "support/scratch.h"

#define STORED(name) SOURCE_DIR "/tests/render/format-1/" name
#define SMALL_SCENE STORED("scene.json")

typedef struct {
    rt_device *device; // NULL if it is borrowed.
    rt_world *world;
    rt_renderer *renderer;
    rt_settings settings;
    rt_render_report report;
    rt_error error;
} Rig;

// Takes over the scene, and borrows the device. 0 spp is the scene's.
static inline Rig rig_compose(rt_device *device, rt_scene *scene, rt_shot shot, uint32_t spp) {
    Rig rig = {.settings = rt_scene_compose(scene, &shot)};
    rig.world = build_world(scene, false);
    rig.settings.spp = spp ? spp : rig.settings.spp;
    assert_ok(rig.renderer = rt_renderer_create(device, rig.world, &rig.error), rig.error);
    return rig;
}

// Takes over the device.
static inline Rig rig_open(rt_device *device, const char *source, uint32_t width, uint32_t spp) {
    Rig rig = rig_compose(device, load_scene(source), (rt_shot){.width = width}, spp);
    rig.device = device;
    return rig;
}

static inline void rig_close(Rig *rig) {
    rt_renderer_destroy(rig->renderer);
    rt_world_destroy(rig->world);
    rt_device_destroy(rig->device);
}

static inline rt_image *rig_try(Rig *rig, rt_plan plan, const rt_callbacks *callbacks) {
    return rt_render_with_plan(rig->renderer, &rig->settings, &plan, callbacks, &rig->report,
                               &rig->error);
}

static inline rt_image *rig_render(Rig *rig, rt_plan plan) {
    rt_image *image = rig_try(rig, plan, NULL);
    assert_ok(image, rig->error);
    return image;
}

// Makes a batch about 3% of a render of the given samples per pixel, however fast the device is.
static inline void rig_limit_batches(Rig *rig, uint32_t spp) {
    Tracer *tracer = rig->renderer->tracer;
    const uint32_t tiles = tiles_along(rig->settings.width) * tiles_along(rig->settings.height);
    tracer->most_items = (tiles * spp / tracer->most_block_samples / 32) | 1;
}

static inline bool cancel_from_second_call(void *calls) {
    return ++*(int *)calls > 1;
}

// Cancels after one batch.
static inline rt_image *rig_step(Rig *rig, rt_plan plan) {
    int calls = 0;
    const rt_callbacks callbacks = {.should_cancel = cancel_from_second_call, .user = &calls};
    rt_image *image = rig_try(rig, plan, &callbacks);
    assert_ok(image, rig->error);
    return image;
}

// Takes over the image, and gives the path.
static inline const char *save_scratch(rt_image *image, const char *name) {
    rt_error error;
    const char *path = scratch_path(name);
    assert_ok(rt_image_save(image, path, NULL, &error), error);
    rt_image_destroy(image);
    return path;
}

// Takes over both images.
static inline void assert_same_exr(rt_image *a, rt_image *b) {
    const Bytes expected = must_read(save_scratch(a, "same-a.exr"));
    assert_file_holds(save_scratch(b, "same-b.exr"), expected);
    free(expected.data);
}

static inline rt_difference difference(const rt_image *a, const rt_image *b) {
    rt_difference result;
    rt_error error;
    assert_ok(rt_image_compare(a, b, &result, NULL, &error), error);
    return result;
}
