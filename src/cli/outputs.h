// Where pictures go.
#pragma once

#include <limits.h>

#include "arguments.h"

typedef struct {
    char text[PATH_MAX];
} Path;

// One view of one scene.
typedef struct {
    const char *source;
    uint32_t frame;
} Picture;

// What -o gave, or else the default.
Words output_patterns(const Arguments *arguments);

// The pattern with {name} and {frame} filled in.
Path output_path(const char *pattern, Picture picture);

// Standard output, a pipe or a device, which takes any number of pictures, one after another.
bool path_is_stream(const char *path);
bool outputs_include_stream(const Arguments *arguments);
bool outputs_include_stdout(const Arguments *arguments);

// The absolute path without links, "." or "..", whether or not the file exists yet.
Path path_resolve(const char *path);

// Where an unfinished picture goes: NAME.partial.EXT, numbered if that exists. A stream holds
// nothing that could be lost, so it takes the picture itself.
Path output_partial(const char *path);
