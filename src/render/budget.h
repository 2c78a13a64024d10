// A render goes in rounds, each of which brings all films up to some sample. This decides how far
// the budgets let the next one go.
#pragma once

#include "render/reel.h"

// The estimated RMS error of the picture, between rounds. 0 if the reel cannot tell.
double budget_noise(const Reel *reel);

// The sample that ends the next round; none are left if no film is short of it.
uint32_t budget_round_end(const rt_plan *plan, const Reel *reel, double noise);

// From 0 to 1. `noise` was the estimate at `noise_spp`.
double budget_progress(const rt_plan *plan, const Reel *reel, double noise, uint32_t noise_spp);
