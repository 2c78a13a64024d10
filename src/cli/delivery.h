// Saving one picture and telling the user, or telling them why there is none.
#pragma once

#include "outputs.h"
#include "report.h"
#include "stopwatch.h"

// Holds all that it needs, since the scene may be gone by the time that it is saved.
typedef struct {
    const Arguments *arguments;
    Stopwatch since_start;
    double making_ms; // From when its turn came until it was ready to be saved.
    Picture picture;
    ExitCode code;
    json_t *errors;

    rt_image *image; // NULL if there is no picture, and then the rest is zero.
    rt_settings settings;
    rt_device_info device;
    rt_render_report render;
    json_t *facts; // For --json.
    json_t *saved; // The paths that were written.
    double write_ms;
} Delivery;

rt_save_options save_options(const Arguments *arguments, rt_tonemap tonemap);

// Takes the image.
void delivery_set_image(Delivery *delivery, rt_image *image, const Report *report);

void delivery_add_error(Delivery *delivery, const rt_error *error);

// Prints nothing. One failure does not cost the other outputs.
void delivery_save(Delivery *delivery);

// Prints the errors and the result, and frees the delivery's contents.
ExitCode delivery_finish(Delivery *delivery);
