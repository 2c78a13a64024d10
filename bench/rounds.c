// Times rounds of load, render and free through the library, on a device that stays open.
//
//   rounds cpu|vulkan [SCENE]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include <rt/rt.h>

#include "base/clock.h"

enum { STRETCHES = 5, ROUNDS_PER_STRETCH = 200, SIDE = 16 };

// At one sample for each of so few pixels, nearly all of the time is overhead.
static bool run_round(rt_device *device, const char *source, double *render_ms, rt_error *error) {
    rt_scene *scene = rt_scene_load(source, NULL, error);
    rt_world *world = scene ? rt_world_build(scene, NULL, error) : NULL;
    rt_renderer *renderer = world ? rt_renderer_create(device, world, error) : NULL;
    rt_image *image = NULL;
    if (renderer) {
        rt_settings settings = rt_scene_settings(scene, SIDE, SIDE);
        settings.spp = 1;
        const double start = clock_ms();
        image = rt_render(renderer, &settings, NULL, NULL, error);
        *render_ms = clock_ms() - start;
    }
    const bool rendered = image != NULL;
    rt_image_destroy(image);
    rt_renderer_destroy(renderer);
    rt_world_destroy(world);
    rt_scene_destroy(scene);
    return rendered;
}

static int ascending(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double times[ROUNDS_PER_STRETCH]) {
    qsort(times, ROUNDS_PER_STRETCH, sizeof *times, ascending);
    return times[ROUNDS_PER_STRETCH / 2];
}

static bool run_stretches(rt_device *device, const char *source, rt_error *error) {
    printf("%s on %s, medians\nrounds  round ms  rt_render ms  peak KiB\n", source,
           rt_device_describe(device)->name);
    for (int stretch = 1; stretch <= STRETCHES; stretch++) {
        double round_ms[ROUNDS_PER_STRETCH], render_ms[ROUNDS_PER_STRETCH];
        for (int i = 0; i < ROUNDS_PER_STRETCH; i++) {
            const double start = clock_ms();
            if (!run_round(device, source, &render_ms[i], error))
                return false;
            round_ms[i] = clock_ms() - start;
        }
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("%6d  %8.3f  %12.3f  %8ld\n", stretch * ROUNDS_PER_STRETCH, median(round_ms),
               median(render_ms), usage.ru_maxrss);
    }
    return true;
}

int main(int argc, char **argv) {
    const bool vulkan = argc > 1 && strcmp(argv[1], "vulkan") == 0;
    if (argc < 2 || argc > 3 || !(vulkan || strcmp(argv[1], "cpu") == 0)) {
        fputs("usage: rounds cpu|vulkan [SCENE]\n", stderr);
        return 2;
    }
    rt_error error;
    const rt_device_options options = {.backend = vulkan ? RT_BACKEND_VULKAN : RT_BACKEND_CPU};
    rt_device *device = rt_device_open(&options, &error);
    const bool done = device && run_stretches(device, argc > 2 ? argv[2] : "three-spheres", &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    rt_device_destroy(device);
    return done ? 0 : 1;
}
