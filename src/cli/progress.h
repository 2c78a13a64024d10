// Lets the user watch and interrupt a render.
#pragma once

#include <rt/rt.h>

#include "stopwatch.h"

// Start with the first three fields set and the rest zero.
typedef struct {
    const char *device_name;
    bool quiet;       // No bar, even on a terminal.
    bool keep_so_far; // Once there are samples, a signal cancels the render and stays deferred.
    bool shown;
    // The rate is measured from the first report, so that compiling the kernel does not count.
    Stopwatch since_first;
    double first_fraction;
} Progress;

rt_callbacks progress_callbacks(Progress *progress);

// Takes the bar off the terminal, from any thread. A render that goes on draws it again.
void progress_erase(void);
