#include "support/same_paths.h"

// As if one path in sixteen had gone another way.
#define SHARE_OF_NOISE 0.25

// Destroys `image`.
static double rmse_from(const rt_image *baseline, rt_image *image) {
    rt_error error;
    rt_difference difference;
    assert_ok(rt_image_compare(baseline, image, &difference, NULL, &error), error);
    rt_image_destroy(image);
    return difference.rmse;
}

Baseline render_baseline(rt_device *device, rt_scene *scene, Shot shot) {
    rt_settings settings = shot_settings(scene, shot);
    rt_world *world = build_world(scene, shot.no_light_sampling);
    Baseline baseline = {.image = render_world(device, world, &settings)};
    settings.seed++;
    baseline.noise = rmse_from(baseline.image, render_world(device, world, &settings));
    rt_world_destroy(world);
    return baseline;
}

void check_same_paths(const char *file, int line, rt_image *image, Baseline baseline) {
    check_color(file, line, mean_color(image), mean_color(baseline.image), 0.005);
    const double rmse = rmse_from(baseline.image, image);
    if (rmse > SHARE_OF_NOISE * baseline.noise + 1e-6)
        fail_at(file, line, "the RMSE is %.3g, where another seed gives %.3g", rmse,
                baseline.noise);
}
