// Pearson's chi-square test of a routine that samples directions against the pdf that it claims.
#pragma once

#include "rt/vec3.h"

typedef struct {
    // Turns three numbers in [0, 1) into a unit vector. Returns false if they give none that the
    // pdf covers (absorbed, or a perfect mirror), which must be as likely as the pdf is short of 1.
    bool (*sample)(const void *context, vec3 u, vec3 *direction);
    float (*pdf)(const void *context, vec3 direction); // Per solid angle.
    const void *context;
} DirectionSampler;

// A right sampler falls below this once in a million tests; a wrong one by many powers of ten.
#define CHI_SQUARE_SIGNIFICANCE 1e-6

// The chance that a sampler which follows its pdf would fit it as badly as this one does. The
// same on every run. The pdf may have peaks down to about 0.001 radians wide.
double chi_square_p_value(DirectionSampler sampler);

// The same, more slowly, for a pdf that jumps by much, as at a light's outline. Such a pdf can be
// integrated only to 0.05%.
double chi_square_p_value_with_jumps(DirectionSampler sampler);
