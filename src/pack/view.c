#include "pack/view.h"

#include "base/limits.h"
#include "image/image.h"
#include "scene/camera.h"

_Static_assert(RT_INTEGRATOR_PATH == INTEGRATOR_PATH &&
                   RT_INTEGRATOR_NORMALS == INTEGRATOR_NORMALS &&
                   RT_INTEGRATOR_GRADIENT == INTEGRATOR_GRADIENT,
               "the kernel numbers integrators as the API does");

static bool check_settings(const rt_settings *settings, rt_error *error) {
    if (settings->spp < 1 || settings->spp > MAX_SPP)
        return fail(error, RT_ERROR_ARGUMENT, "spp must be from 1 to %d", MAX_SPP);
    if (settings->depth < 1 || settings->depth > MAX_DEPTH)
        return fail(error, RT_ERROR_ARGUMENT, "depth must be from 1 to %d", MAX_DEPTH);
    if (settings->integrator > RT_INTEGRATOR_GRADIENT)
        return fail(error, RT_ERROR_ARGUMENT, "there is no integrator %u", settings->integrator);
    return image_check_size(settings->width, settings->height, error) &&
           camera_check(&settings->camera, error);
}

static packed_vec3 packed_scaled(Point direction, double size) {
    return pack(vec3_of_point(point_scale(direction, size)));
}

bool pack_view(const rt_world *world, const rt_settings *settings, View *view, uint32_t *features,
               rt_error *error) {
    if (!check_settings(settings, error))
        return false;
    const rt_camera *camera = &settings->camera;
    const Point sight = point_subtract(point_load(camera->at), point_load(camera->from));
    const Affine axes = camera_axes(camera);
    const Point right = affine_column(&axes, 0), down = affine_column(&axes, 1);
    const Point forward = affine_column(&axes, 2);

    const bool parallel = camera->ortho_height > 0;
    const double lens = camera->aperture / 2 / world->unit;
    // Without a lens the sharp plane's distance means nothing, and 1 is safe at any scale.
    const double focus =
        lens == 0 ? 1 : (camera->focus > 0 ? camera->focus : point_length(sight)) / world->unit;
    const double height =
        parallel ? camera->ortho_height / world->unit : 2 * focus * tan(camera->vfov * M_PI / 360);
    const vec3 eye = world_point(world, point_load(camera->from));
    if (!(fmax(fmax(max_component(abs(eye)), focus), fmax(lens, height)) < 1e12 && focus > 1e-12))
        return fail(error, RT_ERROR_ARGUMENT,
                    "camera: its distance, focus or lens is out of all proportion to the objects");

    *view = (View){
        .eye = pack(eye),
        .forward = packed_scaled(forward, focus),
        .right = packed_scaled(right, height / settings->height),
        .down = packed_scaled(down, height / settings->height),
        .lens_x = packed_scaled(right, lens),
        .lens_y = packed_scaled(down, lens),
        .parallel = parallel,
        .width = settings->width,
        .height = settings->height,
        .depth = settings->depth,
        .seed = settings->seed,
        .integrator = settings->integrator,
    };
    *features = world->features | (parallel || lens > 0 ? FEATURE_LENS : 0) |
                (settings->integrator != RT_INTEGRATOR_PATH ? FEATURE_PREVIEW : 0);
    return true;
}
