// The files that a command reads and writes, so that none is written twice or over an input.
#pragma once

#include "outputs.h"

// All zero is none.
typedef struct {
    void *tree; // For tsearch().
} Claims;

// Call this first.
ExitCode claim_inputs(Claims *claims, const Arguments *arguments);

// Reports a path that is claimed already, or that cannot be written.
ExitCode claim_output(Claims *claims, const char *path, Picture picture);

void claims_free(Claims *claims);
