#include "render/develop.h"

#include "base/parallel.h"
#include "image/image.h"
#include "kernel/geometry.h"
#include "render/reel_file.h"

enum { TILES_PER_TASK = 2048 };

typedef struct {
    const Exposure *exposure;
    vec4 *means;
    _Atomic bool truncated;
} Averaging;

static void average_tiles(void *context, size_t begin, size_t end) {
    Averaging *averaging = context;
    const Exposure *exposure = averaging->exposure;
    const Batch shape = exposure->schedule.shape;
    for (uint32_t turn = (uint32_t)begin; turn < end; turn++) {
        const uvec2 corner = item_corner(shape, turn);
        const float samples = (float)max(exposure_samples(exposure, turn), 1u);
        for (uint32_t y = corner[1]; y < min(corner[1] + TILE_SIDE, shape.height); y++)
            for (uint32_t x = corner[0]; x < min(corner[0] + TILE_SIDE, shape.width); x++) {
                const size_t at = (size_t)y * shape.width + x;
                const vec3 sum = exposure->film.sums[at];
                // See loops_still_run() in trace.comp.
                if (sum[0] < -0.5f * FAR)
                    averaging->truncated = true;
                averaging->means[at] = xyz(sum) / samples + vec4(0, 0, 0, 1);
            }
    }
}

// Gives each pixel's mean, with an alpha of 1. `means` may be the film's own sums.
static bool take_means(const Exposure *exposure, vec4 *means, uint32_t threads, rt_error *error) {
    Averaging averaging = {.exposure = exposure, .means = means};
    parallel_ranges(threads, batch_tiles(exposure->schedule.shape), TILES_PER_TASK, average_tiles,
                    &averaging);
    return !averaging.truncated ||
           fail(error, RT_ERROR_DEVICE,
                "the Vulkan driver cut a long path short: use the CPU back end, a newer driver or "
                "a lower depth");
}

static bool blend_twin(const Reel *reel, vec4 *pixels, uint32_t threads, rt_error *error) {
    const Exposure *twin = &reel->exposures[FILM_TWIN];
    if (exposure_spp(twin) == 0)
        return true;
    vec4 *means = ALLOCATE(vec4, reel_pixel_count(reel), error);
    const bool averaged = means && take_means(twin, means, threads, error);
    const float share = (float)exposure_spp(twin) / (float)reel_spp(reel);
    for (size_t i = 0; averaged && i < reel_pixel_count(reel); i++)
        pixels[i] += (means[i] - pixels[i]) * share;
    free(means);
    return averaged;
}

// The image's pixels may be the colour film's sums.
static rt_image *develop_into(rt_image *image, const Reel *reel, Keep keep, uint32_t threads,
                              rt_error *error) {
    vec4 *pixels = (vec4 *)image->rgba;
    if (reel_attach(reel, keep, image, error) &&
        take_means(&reel->exposures[FILM_COLOR], pixels, threads, error) &&
        blend_twin(reel, pixels, threads, error))
        return image;
    rt_image_destroy(image);
    return NULL;
}

rt_image *develop(const Reel *reel, Keep keep, uint32_t threads, rt_error *error) {
    const rt_settings *settings = &reel->recipe.settings;
    rt_image *image = image_create(settings->width, settings->height, error);
    return image ? develop_into(image, reel, keep, threads, error) : NULL;
}

rt_image *develop_last(Reel *reel, Keep keep, uint32_t threads, rt_error *error) {
    const rt_settings *settings = &reel->recipe.settings;
    rt_image *image = image_create(settings->width, settings->height, error);
    if (!image)
        return NULL;
    Film *film = &reel->exposures[FILM_COLOR].film;
    free(image->rgba);
    image->rgba = (float *)film->sums;
    image = develop_into(image, reel, keep, threads, error);
    film->sums = NULL;
    return image;
}
