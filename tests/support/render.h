// Rendering in tests. Every function fails the test instead of returning an error.
#pragma once

#include <rt/rt.h>

#include "support/check.h"

// Runs the tests on the CPU and then on the best Vulkan device. `*state` is the rt_device.
#define run_on_both_back_ends(tests) run_tests_on_both(tests, sizeof(tests) / sizeof((tests)[0]))
int run_tests_on_both(const struct CMUnitTest *tests, size_t count);

// The path of a file in the source tree: the one that RT_SOURCE_DIR names, if that is set, so that
// the programs can be run on another machine. Valid until the next call.
const char *source_path(const char *name);

// What is 0 stays as the scene has it.
typedef struct {
    uint32_t width, height, spp, depth, seed;
    bool no_light_sampling;
} Shot;

rt_scene *load_scene(const char *source);
rt_settings shot_settings(const rt_scene *scene, Shot shot);

// These three destroy the scene.
rt_world *build_world(rt_scene *scene, bool no_light_sampling);
rt_image *render_scene(rt_device *device, rt_scene *scene, Shot shot);

typedef struct {
    double rgb[3];
} Color;

Color render_mean(rt_device *device, rt_scene *scene, Shot shot);

// Also fails if a pixel is negative or not finite.
rt_image *render_world(rt_device *device, const rt_world *world, const rt_settings *settings);

Color pixel_color(const rt_image *image, uint32_t x, uint32_t y);
Color mean_color(const rt_image *image);

static inline Color grey(double value) {
    return (Color){{value, value, value}};
}

static inline Color rgb(double red, double green, double blue) {
    return (Color){{red, green, blue}};
}

// Each channel is within this share of the brightest expected one, so black must be exact.
#define assert_color(actual, expected, share)                                                      \
    check_color(__FILE__, __LINE__, actual, expected, share)
void check_color(const char *file, int line, Color actual, Color expected, double share);
