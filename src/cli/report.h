// The facts about one rendered picture, for --json.
#pragma once

#include "subject.h"

typedef enum {
    PHASE_STARTUP, // Opening the device.
    PHASE_LOAD,
    PHASE_BUILD,
    PHASE_UPLOAD,  // Putting the world on the device.
    PHASE_PREPARE, // Compiling the kernel and allocating the film.
    PHASE_RENDER,
    PHASE_DEVICE, // The part of rendering that the GPU's own clock saw.
    PHASE_COUNT,
} Phase;

extern const char *const phase_names[PHASE_COUNT];

typedef struct {
    const Subject *subject;
    const rt_settings *settings;
    const rt_device_info *device;
    double startup_ms, upload_ms, denoise_ms;
    rt_render_report render;
} Report;

// NAN for a phase that the device does not have.
double report_phase_ms(const Report *report, Phase phase);

double report_megasamples_per_second(const Report *report);

// NULL if memory ran out.
json_t *report_json(const Report *report);
