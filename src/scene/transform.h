// Moving the parts of a scene that have no transform of their own.
#pragma once

#include "scene/scene.h"

// Range and intensity follow the scale, so that what moves with the lamp is lit as before.
SceneLamp lamp_transformed(SceneLamp lamp, const Affine *transform);

// `motion` does not scale.
rt_camera camera_moved(rt_camera camera, const Affine *motion);

// For a value that is not negative and was scaled: it saturates instead of overflowing.
float to_finite_float(double value);
