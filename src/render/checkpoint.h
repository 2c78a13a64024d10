// Saving a reel so that it outlives the process and the machine, and going on from it.
#pragma once

#include "render/reel.h"

// Fails unless `path` can be written. If it exists, its films replace those of `reel`.
bool checkpoint_load(const char *path, Reel *reel, uint32_t threads, rt_error *error);

// Whatever happens, the file is the old checkpoint or the new one.
bool checkpoint_save(const char *path, const Reel *reel, uint32_t threads, rt_error *error);

// How long to render before the next save, given all the time so far and what a save takes.
double checkpoint_interval_ms(const rt_plan *plan, double rendered_ms, double save_ms);
