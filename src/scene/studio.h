// The environment that models are shown in unless they or the user bring another.
#pragma once

#include "image/bitmap.h"

// A latitude-longitude map: three soft boxes over a neutral gradient, arranged for the view that
// scene_frame() takes. A white diffuse object comes out near 0.8.
bool studio_generate(Bitmap *bitmap, rt_error *error);
