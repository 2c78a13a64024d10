// "Did you mean ...?"
#pragma once

#include "console.h"

// Start with only `typed` set, then offer each known name.
typedef struct {
    const char *typed;
    const char *nearest; // NULL while nothing is near enough.
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *known);

// A usage error that calls the typed word an unknown `kind`, with the nearest name or `advice`.
ExitCode suggestion_report(const Suggestion *suggestion, const char *kind, const char *advice);
