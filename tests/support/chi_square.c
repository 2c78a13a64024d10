#include "support/chi_square.h"

#include "support/check.h"

// The sphere is cut into cells by polar angle (rows) and azimuth (columns). An edge between rows
// lies on the horizon, where most pdfs jump.
enum { ROWS = 16, COLUMNS = 32, CELLS = ROWS * COLUMNS, SAMPLES = 100000, MAX_DEPTH = 10 };

#define LEAST_EXPECTED 10.0 // Cells that expect fewer samples are pooled.
#define PATCH_TOLERANCE 0.1 // The error allowed in a patch's integral, in samples.
#define PATCH_SAMPLES 200   // A patch that holds more is divided, however flat the pdf looks.

// Coordinates in which each cell is a unit square.
typedef struct {
    double row, column;
} Place;

typedef struct {
    Place corner;
    double side;
    int depth;
    Place *samples; // Those inside. They show where the pdf has peaks that a grid would miss.
    size_t count;
} Patch;

static Place place_of(vec3 direction) {
    double x = direction[0], y = direction[1], z = direction[2];
    return (Place){fmin(atan2(hypot(x, y), z) / M_PI, 1 - 1e-12) * ROWS,
                   fmin(atan2(y, x) / (2 * M_PI) + 0.5, 1 - 1e-12) * COLUMNS};
}

// The samples expected in a patch, by Gauss's rule with two points each way.
static double estimate(DirectionSampler sampler, const Patch *patch) {
    const double nodes[2] = {0.21132486540518713, 0.78867513459481287};
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        float polar = (float)((patch->corner.row + nodes[i / 2] * patch->side) * M_PI / ROWS);
        float azimuth =
            (float)(((patch->corner.column + nodes[i % 2] * patch->side) / COLUMNS - 0.5) * 2 *
                    M_PI);
        float radius = sin(polar);
        vec3 direction = vec3(radius * cos(azimuth), radius * sin(azimuth), cos(polar));
        sum += radius * sampler.pdf(sampler.context, direction);
    }
    return SAMPLES * sum / 4 * patch->side * patch->side * (2 * M_PI * M_PI / CELLS);
}

// Moves the samples of `pool` that lie in the square out of it, into a new patch.
static Patch take_patch(Patch *pool, Place corner, double side) {
    Patch patch = {corner, side, pool->depth + 1, pool->samples, 0};
    for (size_t i = 0; i < pool->count; i++) {
        Place place = pool->samples[i];
        if (place.row < corner.row + side && place.column < corner.column + side) {
            pool->samples[i] = patch.samples[patch.count];
            patch.samples[patch.count++] = place;
        }
    }
    pool->samples += patch.count;
    pool->count -= patch.count;
    return patch;
}

// Divides the patch until dividing changes little and the samples in it are no surprise.
static double integrate(DirectionSampler sampler, Patch patch, double coarse, int least_depth) {
    double observed = (double)patch.count, half = patch.side / 2, fine = 0, parts[4];
    Patch quarters[4];
    for (int i = 0; i < 4; i++) {
        Place corner = {patch.corner.row + (i & 2 ? half : 0),
                        patch.corner.column + (i & 1 ? half : 0)};
        quarters[i] = take_patch(&patch, corner, half);
        fine += parts[i] = estimate(sampler, &quarters[i]);
    }
    bool settled = fabs(fine - coarse) < PATCH_TOLERANCE && observed < PATCH_SAMPLES &&
                   observed <= fine + 4 * sqrt(fine) && patch.depth >= least_depth;
    if (settled || patch.depth == MAX_DEPTH)
        return fine;
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += integrate(sampler, quarters[i], parts[i], least_depth);
    return sum;
}

static size_t cell_of(Place place) {
    return (size_t)place.row * COLUMNS + (size_t)place.column;
}

// Draws the samples and sorts them by cell into `sorted`, which the cells then point into.
static void draw_samples(DirectionSampler sampler, Place *sorted, Patch *cells) {
    Place *drawn = test_malloc(SAMPLES * sizeof *drawn);
    size_t count = 0, counts[CELLS] = {0};
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        vec3 u = splat(0), direction;
        for (int axis = 0; axis < 3; axis++)
            u[axis] = (float)(floor(random_unit(&seed) * 0x1p24) * 0x1p-24);
        if (!sampler.sample(sampler.context, u, &direction))
            continue;
        assert_near(length(direction), 1, 1e-3);
        drawn[count] = place_of(direction);
        counts[cell_of(drawn[count++])]++;
    }
    for (int row = 0, cell = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            cells[cell] = (Patch){.corner = {row, column}, .side = 1, .samples = sorted};
            sorted += counts[cell++];
        }
    for (size_t i = 0; i < count; i++) {
        Patch *cell = &cells[cell_of(drawn[i])];
        cell->samples[cell->count++] = drawn[i];
    }
    test_free(drawn);
}

// The upper tail of the chi-square distribution, by Wilson and Hilferty's approximation.
static double upper_tail(double statistic, int freedom) {
    double variance = 2.0 / (9 * freedom);
    return 0.5 * erfc((cbrt(statistic / freedom) - 1 + variance) / sqrt(2 * variance));
}

// The floor allows for the integration's error where next to nothing is expected.
static double misfit(double observed, double expected) {
    return (observed - expected) * (observed - expected) / fmax(expected, LEAST_EXPECTED);
}

// `total_error` is how far the integral over the whole sphere may be off, in samples.
static double p_value(DirectionSampler sampler, int least_depth, double total_error) {
    Place *samples = test_malloc(SAMPLES * sizeof *samples);
    Patch cells[CELLS];
    draw_samples(sampler, samples, cells);
    double statistic = 0, pooled_observed = 0, pooled_expected = 0;
    double lost_observed = SAMPLES, lost_expected = SAMPLES;
    int freedom = 1;
    for (const Patch *cell = cells; cell < cells + CELLS; cell++) {
        double observed = (double)cell->count;
        double expected = integrate(sampler, *cell, estimate(sampler, cell), least_depth);
        lost_observed -= observed;
        lost_expected -= expected;
        if (expected < LEAST_EXPECTED) {
            pooled_observed += observed;
            pooled_expected += expected;
        } else {
            statistic += misfit(observed, expected);
            freedom++;
        }
    }
    test_free(samples);
    lost_expected += fmax(-total_error, fmin(lost_observed - lost_expected, total_error));
    statistic += misfit(pooled_observed, pooled_expected) + misfit(lost_observed, lost_expected);
    return isfinite(statistic) ? upper_tail(statistic, freedom) : 0;
}

double chi_square_p_value(DirectionSampler sampler) {
    return p_value(sampler, 0, 0);
}

double chi_square_p_value_with_jumps(DirectionSampler sampler) {
    return p_value(sampler, 3, 0.0005 * SAMPLES);
}
