#include "scene/studio.h"

#include <math.h>

#include "base/memory.h"
#include "scene/affine.h"

enum { WIDTH = 128, HEIGHT = 64 };

typedef struct {
    double azimuth, elevation;      // Degrees: from +z towards +x, and above the horizon.
    double half_width, half_height; // On a plane at distance 1.
    double radiance;
} SoftBox;

// All stand high, where a level camera does not look into them.
static const SoftBox SOFT_BOXES[] = {
    {-10, 42, 0.40, 0.30, 4.3}, // Key: over the camera's left shoulder.
    {90, 35, 0.40, 0.30, 1.6},  // Fill.
    {185, 55, 0.50, 0.18, 2.8}, // Rim.
};

static double smooth_step(double from, double to, double x) {
    const double t = (x - from) / (to - from);
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

// The columns are the box's width, its height and the direction to it.
static Affine soft_box_axes(const SoftBox *box) {
    const Affine raise = affine_rotation(0, -box->elevation);
    const Affine turn = affine_rotation(1, box->azimuth);
    return affine_compose(&turn, &raise);
}

static double soft_box_radiance(const SoftBox *box, const Point axes[3], Point direction) {
    const double depth = point_dot(direction, axes[2]);
    if (depth < 0.5)
        return 0;
    const double x = fabs(point_dot(direction, axes[0])) / depth - box->half_width;
    const double y = fabs(point_dot(direction, axes[1])) / depth - box->half_height;
    const double blur = 0.08; // Wider than a texel, or a mirror would show steps.
    return box->radiance * smooth_step(blur, -blur, x) * smooth_step(blur, -blur, y);
}

// The default view looks down, so the part below the horizon is the picture's background. Floor and
// ceiling are darker, which gives metals something to reflect.
static double wall_radiance(double height) {
    return 0.12 + 0.28 * smooth_step(-0.9, 0.4, height) - 0.2 * smooth_step(0.3, 0.8, height);
}

bool studio_generate(Bitmap *bitmap, rt_error *error) {
    float *rgb = ALLOCATE(float, (size_t)3 * WIDTH * HEIGHT, error);
    if (!rgb)
        return false;
    *bitmap = (Bitmap){.width = WIDTH, .height = HEIGHT, .rgb = rgb};

    Point axes[COUNT_OF(SOFT_BOXES)][3], compass[WIDTH];
    for (size_t i = 0; i < COUNT_OF(SOFT_BOXES); i++) {
        const Affine frame = soft_box_axes(&SOFT_BOXES[i]);
        for (int axis = 0; axis < 3; axis++)
            axes[i][axis] = affine_column(&frame, axis);
    }
    for (int column = 0; column < WIDTH; column++) {
        const double longitude = 2 * M_PI * ((column + 0.5) / WIDTH - 0.5);
        compass[column] = (Point){{cos(longitude), 0, sin(longitude)}};
    }

    for (int row = 0; row < HEIGHT; row++) {
        const double polar = M_PI * (row + 0.5) / HEIGHT, height = cos(polar), spread = sin(polar);
        for (int column = 0; column < WIDTH; column++, rgb += 3) {
            Point direction = point_scale(compass[column], spread);
            direction.v[1] = height;
            double radiance = wall_radiance(height);
            for (size_t i = 0; i < COUNT_OF(SOFT_BOXES); i++)
                radiance += soft_box_radiance(&SOFT_BOXES[i], axes[i], direction);
            rgb[0] = rgb[1] = rgb[2] = (float)radiance;
        }
    }
    return true;
}
