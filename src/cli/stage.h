// A subject on a device, ready for any number of views.
#pragma once

#include "opener.h"
#include "report.h"

// Start with the first four fields set and the rest zero.
typedef struct {
    const Arguments *arguments;
    Subject *subject;
    Opener *opener;
    bool keep_so_far; // See Progress.
    rt_plan plan;     // For the next view.
    Opener cpu;       // Takes over under --backend auto if the GPU's memory is too small.
    rt_renderer *renderer;
    double upload_ms;
} Stage;

// The first view waits for the device and uploads the world. `report` points to `settings`.
rt_image *stage_render(Stage *stage, const rt_settings *settings, Report *report, rt_error *error);

void stage_free(Stage *stage);
