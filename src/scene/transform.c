#include "scene/transform.h"

#include <float.h>
#include <math.h>

float to_finite_float(double value) {
    return (float)fmin(value, FLT_MAX);
}

SceneLamp lamp_transformed(SceneLamp lamp, const Affine *transform) {
    lamp.position = affine_point(transform, lamp.position);
    lamp.direction = affine_vector(transform, point_unit(lamp.direction));
    if (lamp.kind == LAMP_SUN)
        return lamp;
    const double scale = affine_mean_scale(transform);
    lamp.range = to_finite_float(lamp.range * scale);
    for (int channel = 0; channel < 3; channel++)
        lamp.color[channel] = to_finite_float(lamp.color[channel] * scale * scale);
    return lamp;
}

rt_camera camera_moved(rt_camera camera, const Affine *motion) {
    point_store(affine_point(motion, point_load(camera.from)), camera.from);
    point_store(affine_point(motion, point_load(camera.at)), camera.at);
    point_store(affine_vector(motion, point_load(camera.up)), camera.up);
    return camera;
}
