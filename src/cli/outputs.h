// Where pictures go.
#pragma once

#include <limits.h>

#include "arguments.h"

typedef struct {
    char text[PATH_MAX];
} Path;

// out/STEM.png for a scene's name or path.
Path output_default(const char *source);

// Reports an output that cannot be written, or that is one of the command's inputs.
ExitCode output_verify(const char *path, const Arguments *arguments);

// Where an unfinished picture goes: NAME.partial.EXT, numbered if that exists.
Path output_partial(const char *path);
