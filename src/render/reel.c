#include "render/reel.h"

// Passes converge sooner than the colour. The denoiser leaves alpha alone, so a shadow has to be
// smooth even beside a colour of few samples.
enum { MOST_PASS_SAMPLES = 64, LEAST_GROUND_SAMPLES = 64, MOST_GROUND_SAMPLES = 1024 };

static uint32_t shard_start(const Recipe *recipe, uint32_t shard, uint32_t samples) {
    return (uint32_t)((uint64_t)samples * shard / max(recipe->shard_count, 1u));
}

// A film that takes this many samples, or this shard's part of them.
static Exposure exposure_create(const Recipe *recipe, const char *name, uint32_t integrator,
                                uint32_t samples) {
    const rt_settings *settings = &recipe->settings;
    const uint32_t first = shard_start(recipe, recipe->shard, samples);
    return (Exposure){
        .name = name,
        .integrator = integrator,
        .seed = settings->seed,
        .first_sample = first,
        .end_sample = shard_start(recipe, recipe->shard + 1, samples),
        .schedule = schedule_empty(settings->width, settings->height, first),
    };
}

// A film that takes all samples, or shares them with the twin that follows it.
static void add_twins(const Recipe *recipe, Exposure films[2], const char *name,
                      const char *twin_name, uint32_t integrator) {
    // Every sample of the gradient is the same, and averaging them would only round it.
    const uint32_t spp = integrator == INTEGRATOR_GRADIENT ? 1 : recipe->settings.spp;
    const uint32_t twin_spp = recipe->measures_noise ? spp / 2 : 0;
    films[0] = exposure_create(recipe, name, integrator, spp - twin_spp);
    if (twin_spp) {
        films[1] = exposure_create(recipe, twin_name, integrator, twin_spp);
        films[1].seed ^= 0x9e3779b9u;
    }
}

static void add_passes(const Recipe *recipe, Exposure *films) {
    const uint32_t passes = recipe->settings.passes;
    const uint32_t spp = min(recipe->settings.spp, (uint32_t)MOST_PASS_SAMPLES);
    if (passes & (RT_PASS_DEPTH | RT_PASS_ID))
        films[FILM_DEPTH_AND_ID] = exposure_create(recipe, "centre", INTEGRATOR_DEPTH_AND_ID, 1);
    if (passes & RT_PASS_NORMAL)
        films[FILM_NORMAL] = exposure_create(recipe, "normal", INTEGRATOR_NORMAL_VECTOR, spp);
    if (passes & RT_PASS_ALBEDO)
        films[FILM_ALBEDO] = exposure_create(recipe, "albedo", INTEGRATOR_ALBEDO, spp);
    if (passes & RT_PASS_GUIDES) {
        films[FILM_GUIDE_NORMAL] =
            exposure_create(recipe, "guide_normal", INTEGRATOR_GUIDE_NORMAL, spp);
        films[FILM_GUIDE_ALBEDO] =
            exposure_create(recipe, "guide_albedo", INTEGRATOR_GUIDE_ALBEDO, spp);
    }
}

Reel reel_create(const Recipe *recipe) {
    const rt_settings *settings = &recipe->settings;
    Reel reel = {.recipe = *recipe};
    Exposure *films = reel.exposures;
    add_twins(recipe, &films[FILM_COLOR], "color", "twin", settings->integrator);
    if (settings->transparent || settings->ground.radius > 0)
        add_twins(recipe, &films[FILM_BEHIND], "behind", "behind_twin",
                  settings->transparent ? INTEGRATOR_OPENNESS : INTEGRATOR_BACKDROP);
    if (settings->ground.radius > 0)
        films[FILM_GROUND] = exposure_create(
            recipe, "ground", INTEGRATOR_GROUND,
            clamp(settings->spp, (uint32_t)LEAST_GROUND_SAMPLES, (uint32_t)MOST_GROUND_SAMPLES));
    add_passes(recipe, films);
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
