#include "render/budget.h"

enum {
    LEAST_NOISE_SAMPLES = 8, // In each of the two films. Fewer would miss rare, bright paths.
    MOST_GROWTH = 4,         // Of the samples, in one round.
};

double budget_noise(const Reel *reel) {
    const Exposure *color = &reel->exposures[FILM_COLOR], *twin = &reel->exposures[FILM_TWIN];
    const double a = exposure_spp(color), b = exposure_spp(twin);
    if (a == 0 || b == 0)
        return 0;
    double squares = 0;
    for (size_t i = 0; i < reel_pixel_count(reel); i++)
        for (int channel = 0; channel < 3; channel++) {
            const double gap = color->film.sums[i][channel] / a - twin->film.sums[i][channel] / b;
            squares += gap * gap;
        }
    // The two errors are independent, so their weighted mean has this share of the gap's variance.
    return sqrt(squares / (3 * (double)reel_pixel_count(reel)) * a * b) / (a + b);
}

// It depends on nothing but the films, so a resumed render stops where an unbroken one does.
static double samples_for_noise(double done, double noise, double target) {
    if (done < LEAST_NOISE_SAMPLES)
        return LEAST_NOISE_SAMPLES;
    if (noise <= target)
        return done;
    // Stratified samples can beat the square law. A round that falls short is followed by another.
    return ceil(done * fmin(fmax(pow(noise / target, 1.5), 1.0625), MOST_GROWTH));
}

// Half of the time left at most, so that a wrong guess is put right in the next round.
static double samples_for_time(double done, double seconds, double budget) {
    if (done == 0)
        return 1;
    const double affordable = done * (budget - seconds) / fmax(seconds, 1e-6);
    return affordable < 1 ? done : fmin(done + ceil(floor(affordable) / 2), done * MOST_GROWTH);
}

uint32_t budget_round_end(const rt_plan *plan, const Reel *reel, double noise) {
    const Exposure *color = &reel->exposures[FILM_COLOR];
    const double done = exposure_spp(color);
    double end = RT_MAX_SPP;
    if (plan->noise > 0)
        end = fmin(end, samples_for_noise(done, noise, plan->noise));
    if (plan->seconds > 0)
        end = fmin(end, samples_for_time(done, reel->seconds, plan->seconds));
    return (uint32_t)end;
}

double budget_progress(const rt_plan *plan, const Reel *reel, double noise, uint32_t noise_spp) {
    double done = 0, all = 0;
    FOR_EACH_EXPOSURE (const Exposure *, exposure, reel) {
        done += exposure_mean_spp(exposure);
        all += exposure->end_sample - exposure->first_sample;
    }
    double progress = done / fmax(all, 1);
    if (plan->seconds > 0)
        progress = fmax(progress, reel->seconds / plan->seconds);
    if (noise > 0)
        progress = fmax(progress, reel_mean_spp(reel) / noise_spp * pow(plan->noise / noise, 2));
    return fmin(progress, 1);
}
