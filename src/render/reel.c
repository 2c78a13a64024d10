#include "render/reel.h"

static uint32_t shard_start(const Recipe *recipe, uint32_t shard) {
    return (uint32_t)((uint64_t)recipe->settings.spp * shard / max(recipe->shard_count, 1u));
}

// A film that takes the samples below `limit`, or this shard's part of them.
static Exposure exposure_create(const Recipe *recipe, const char *name, uint32_t integrator,
                                uint32_t limit) {
    const rt_settings *settings = &recipe->settings;
    const uint32_t first = min(shard_start(recipe, recipe->shard), limit);
    return (Exposure){
        .name = name,
        .integrator = integrator,
        .seed = settings->seed,
        .first_sample = first,
        .end_sample = min(shard_start(recipe, recipe->shard + 1), limit),
        .schedule = schedule_empty(settings->width, settings->height, first),
    };
}

Reel reel_create(const Recipe *recipe) {
    const rt_settings *settings = &recipe->settings;
    // Every sample of the gradient is the same, and averaging them would only round it.
    const uint32_t spp = settings->integrator == RT_INTEGRATOR_GRADIENT ? 1 : settings->spp;
    const uint32_t twin_spp = recipe->measures_noise ? spp / 2 : 0;

    Reel reel = {.recipe = *recipe};
    Exposure *films = reel.exposures;
    films[FILM_COLOR] = exposure_create(recipe, "color", settings->integrator, spp - twin_spp);
    if (twin_spp) {
        films[FILM_TWIN] = exposure_create(recipe, "twin", settings->integrator, twin_spp);
        films[FILM_TWIN].seed ^= 0x9e3779b9u;
    }
    return reel;
}

bool reel_allocate(Reel *reel, rt_error *error) {
    FOR_EACH_EXPOSURE (Exposure *, exposure, reel) {
        exposure->film = (Film){ALLOCATE(vec3, reel_pixel_count(reel), error),
                                ALLOCATE(vec3, reel_pixel_count(reel), error)};
        if (!exposure->film.sums || !exposure->film.carries)
            return false;
    }
    return true;
}

void reel_free(Reel *reel) {
    FOR_EACH_EXPOSURE (Exposure *, exposure, reel) {
        free(exposure->film.sums);
        free(exposure->film.carries);
    }
}

uint32_t exposure_samples(const Exposure *exposure, uint32_t turn) {
    if (!exposure->name)
        return 0;
    return exposure->schedule.shape.first_sample - exposure->first_sample +
           schedule_samples_done(&exposure->schedule, turn);
}

uint32_t exposure_spp(const Exposure *exposure) {
    return exposure_samples(exposure, batch_tiles(exposure->schedule.shape) - 1);
}

double exposure_mean_spp(const Exposure *exposure) {
    if (!exposure->name)
        return 0;
    const uint32_t tiles = batch_tiles(exposure->schedule.shape), least = exposure_spp(exposure);
    const double ahead = (double)(exposure->schedule.items_done % tiles) / tiles;
    return least + ahead * (exposure_samples(exposure, 0) - least);
}

uint32_t reel_spp(const Reel *reel) {
    return exposure_spp(&reel->exposures[FILM_COLOR]) + exposure_spp(&reel->exposures[FILM_TWIN]);
}

double reel_mean_spp(const Reel *reel) {
    return exposure_mean_spp(&reel->exposures[FILM_COLOR]) +
           exposure_mean_spp(&reel->exposures[FILM_TWIN]);
}
