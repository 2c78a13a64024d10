#include "scene/settings.h"

#include <math.h>

#include "scene/framing.h"
#include "scene/survey.h"

// A short telephoto lens, as for product shots: a wider one makes near parts bulge.
#define FRAMING_VFOV 30.0

const char *const settings_tonemap_names[] = {"raw", "gamma2", "srgb", "neutral", NULL};
const char *const settings_integrator_names[] = {"path", "normals", "gradient", NULL};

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

static rt_ground ground_under(const rt_scene *scene) {
    const Point up[SPAN_DIRECTIONS] = {{{0, 1, 0}}};
    Span heights[SPAN_DIRECTIONS];
    scene_spans(scene, up, heights);
    const Ball ball = scene_ball(scene);
    rt_ground ground = {.height = heights[0].min, .radius = ball.radius};
    point_store(ball.center, ground.center);
    return ground;
}

rt_settings rt_scene_compose(const rt_scene *scene, const rt_shot *shot) {
    rt_settings settings = scene->settings;
    settings_resize(&settings, shot->width, shot->height);
    if (shot->ground)
        settings.ground = ground_under(scene);
    const Framing framing = {
        .aspect = settings_aspect(&settings),
        .vfov = FRAMING_VFOV,
        .every_azimuth = shot->turntable,
        .ground = settings.ground,
    };
    const bool has_camera = scene->cameras.count > 0 && !(shot->turntable && scene->is_model);
    settings.camera = has_camera ? scene->cameras.items[0] : scene_frame(scene, &framing);
    return settings;
}

rt_settings rt_scene_settings(const rt_scene *scene, uint32_t width, uint32_t height) {
    return rt_scene_compose(scene, &(rt_shot){.width = width, .height = height});
}
