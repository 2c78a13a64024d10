// Opens a device on a thread of its own: a GPU takes longer to start than most scenes to load.
#pragma once

#include "arguments.h"
#include "task.h"

// Must not move between opener_start() and opener_close().
typedef struct {
    rt_device_options options;
    Task task;
    rt_device *device;
    rt_error error;
    double open_ms;
} Opener;

void opener_start(Opener *opener, rt_backend backend, const Arguments *arguments);

// The device, which the opener keeps, or NULL. May be called any number of times.
rt_device *opener_wait(Opener *opener, rt_error *error);

// Accepts an opener that is all zero.
void opener_close(Opener *opener);
