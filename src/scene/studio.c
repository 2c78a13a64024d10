#include "scene/studio.h"

#include <cglm/cglm.h>

#include "base/memory.h"

enum { WIDTH = 128, HEIGHT = 64 };

typedef struct {
    float azimuth, elevation;       // Degrees: from +z towards +x, and above the horizon.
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

// The rotation to the frame of a camera that looks at the box.
static void aim_at(const SoftBox *box, mat3 view) {
    vec3 direction = {0, 0, 1};
    glm_vec3_rotate(direction, glm_rad(-box->elevation), GLM_XUP);
    glm_vec3_rotate(direction, glm_rad(box->azimuth), GLM_YUP);
    mat4 look;
    glm_look(GLM_VEC3_ZERO, direction, GLM_YUP, look);
    glm_mat4_pick3(look, view);
}

static double soft_box_radiance(const SoftBox *box, mat3 view, vec3 direction) {
    vec3 seen;
    glm_mat3_mulv(view, direction, seen);
    const float depth = -seen[2];
    if (depth < 0.5f)
        return 0;
    const double x = fabsf(seen[0]) / depth - box->half_width;
    const double y = fabsf(seen[1]) / depth - box->half_height;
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

    mat3 views[COUNT_OF(SOFT_BOXES)];
    for (size_t i = 0; i < COUNT_OF(SOFT_BOXES); i++)
        aim_at(&SOFT_BOXES[i], views[i]);
    vec2 compass[WIDTH];
    for (int column = 0; column < WIDTH; column++) {
        const float longitude = 2 * GLM_PIf * (((float)column + 0.5f) / WIDTH - 0.5f);
        glm_vec2_copy((vec2){cosf(longitude), sinf(longitude)}, compass[column]);
    }

    for (int row = 0; row < HEIGHT; row++) {
        const float polar = GLM_PIf * ((float)row + 0.5f) / HEIGHT;
        const float height = cosf(polar), spread = sinf(polar);
        for (int column = 0; column < WIDTH; column++, rgb += 3) {
            vec3 direction = {spread * compass[column][0], height, spread * compass[column][1]};
            double radiance = wall_radiance(height);
            for (size_t i = 0; i < COUNT_OF(SOFT_BOXES); i++)
                radiance += soft_box_radiance(&SOFT_BOXES[i], views[i], direction);
            rgb[0] = rgb[1] = rgb[2] = (float)radiance;
        }
    }
    return true;
}
