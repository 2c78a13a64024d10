#include "scene/settings.h"

#include <math.h>

#include "scene/framing.h"

// A short telephoto lens, as for product shots: a wider one makes near parts bulge.
#define FRAMING_VFOV 30.0

double settings_aspect(const rt_settings *settings) {
    return (double)settings->width / settings->height;
}

static uint32_t whole_side(double side) {
    return (uint32_t)fmin(fmax(round(side), 1), UINT32_MAX);
}

void settings_resize(rt_settings *settings, uint32_t width, uint32_t height) {
    if (!width && !height)
        return;
    const double aspect = settings_aspect(settings);
    settings->width = width ? width : whole_side(height * aspect);
    settings->height = height ? height : whole_side(width / aspect);
}

rt_settings rt_scene_settings(const rt_scene *scene, uint32_t width, uint32_t height) {
    rt_settings settings = scene->settings;
    settings_resize(&settings, width, height);
    const Framing framing = {.aspect = settings_aspect(&settings), .vfov = FRAMING_VFOV};
    settings.camera = scene->cameras.count ? scene->cameras.items[0] : scene_frame(scene, &framing);
    return settings;
}
