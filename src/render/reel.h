// The whole state of a render: what is being rendered, and its films so far.
//
// Every film is the same work with another integrator or seed. Budgets, checkpoints and shards
// treat all films alike; only reel_create() and develop() know what each is for.
#pragma once

#include "render/schedule.h"

// Films with equal recipes are parts of one picture.
typedef struct {
    WorldSource source;
    rt_settings settings;
    bool measures_noise;
    uint32_t shard, shard_count; // Both 0 unless it is a shard.
} Recipe;

// One film. Its samples run from first_sample to where its schedule has got.
typedef struct {
    const char *name; // In files, so for ever.
    uint32_t integrator;
    uint32_t seed;
    uint32_t first_sample, end_sample; // Equal if this shard has none for it.
    Schedule schedule;                 // Of the latest round.
    Film film;
} Exposure;

typedef enum {
    FILM_COLOR,
    // Half of the colour's samples, from another seed. Halves of one low-discrepancy sequence
    // would not do for measuring noise: their errors are made to cancel.
    FILM_TWIN,
    // What the camera rays of those two see if they miss, where the colour leaves that out.
    FILM_BEHIND,
    FILM_BEHIND_TWIN,
    FILM_GROUND,
    FILM_DEPTH_AND_ID,
    FILM_NORMAL,
    FILM_ALBEDO,
    FILM_GUIDE_NORMAL,
    FILM_GUIDE_ALBEDO,
    FILM_COUNT,
} FilmKind;

typedef struct {
    Recipe recipe;
    Exposure exposures[FILM_COUNT]; // Those that the recipe does not need have no name.
    double seconds;                 // Spent on rendering.
    bool finished;
} Reel;

#define FOR_EACH_EXPOSURE(Type, exposure, reel)                                                    \
    for (Type exposure = (reel)->exposures; (exposure) < (reel)->exposures + FILM_COUNT;           \
         (exposure)++)                                                                             \
        if ((exposure)->name)

// Lists the films that a valid recipe needs, without any samples or memory.
Reel reel_create(const Recipe *recipe);

// Gives each a black film. Free the reel whether or not this succeeds.
bool reel_allocate(Reel *reel, rt_error *error);
void reel_free(Reel *reel);

static inline size_t reel_pixel_count(const Reel *reel) {
    return (size_t)reel->recipe.settings.width * reel->recipe.settings.height;
}

// Of colour, in the pixels that have fewest, and on average.
uint32_t reel_spp(const Reel *reel);
double reel_mean_spp(const Reel *reel);

// How many samples a tile has, by its turn.
uint32_t exposure_samples(const Exposure *exposure, uint32_t turn);

// How many every tile has, and how many on average.
uint32_t exposure_spp(const Exposure *exposure);
double exposure_mean_spp(const Exposure *exposure);

static inline bool exposure_is_full(const Exposure *exposure) {
    return exposure->first_sample + exposure_spp(exposure) == exposure->end_sample;
}
