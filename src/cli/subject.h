// What gets rendered: one scene, loaded and built, with the command line's overrides applied.
#pragma once

#include "arguments.h"

#define DEFAULT_SCENE "cover"

typedef struct {
    const char *source;
    bool in_batch; // Messages must say which scene they are about.
    rt_world *world;
    rt_settings settings;
    json_t *warnings; // An array of strings.
    double load_ms, build_ms;
} Subject;

// Prints nothing, so it may run on any thread. Free the subject whether or not this succeeds.
bool subject_load(Subject *subject, const char *source, const Arguments *arguments,
                  rt_error *error);
void subject_free(Subject *subject);

void subject_show_warnings(const Subject *subject);

// Prints a warning and keeps it for --json.
void subject_warn(Subject *subject, const char *text);
