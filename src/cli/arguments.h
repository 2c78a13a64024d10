// The command line, parsed.
#pragma once

#include <rt/rt.h>

#include "console.h"

typedef struct Command Command;

typedef struct {
    bool given;
    uint64_t value; // 0 unless given.
} Integer;

typedef struct {
    bool given;
    double value;
} Real;

typedef struct {
    bool given;
    double value[3];
} Triple;

typedef struct {
    const char *file;
    Triple color;
} Environment;

typedef struct {
    const char **items; // Has room for every word of the command line.
    size_t count;
} Words;

static inline void words_append(Words *words, const char *word) {
    words->items[words->count++] = word;
}

typedef struct {
    enum { BACKGROUND_SCENE, BACKGROUND_TRANSPARENT, BACKGROUND_COLOR } kind;
    uint8_t rgb[3];
} Background;

typedef struct {
    uint32_t index, count; // Both 0 unless given.
} Shard;

typedef enum { UP_AXIS_Y, UP_AXIS_Z } UpAxis;

// options.c says what each field means. A choice is held as the value of its enum.
typedef struct {
    const Command *command;
    bool command_named; // False where rendering is only implied.
    Words operands;

    Integer width, height, spp, depth, seed, integrator;
    bool no_light_sampling;

    Triple from, at, up;
    Real vfov, aperture, focus;
    Integer camera;

    Background background;
    bool ground, denoise;
    Integer turntable;
    uint32_t passes;

    Real time, noise, checkpoint_every;
    const char *checkpoint;
    Shard shard;

    Integer up_axis;
    Environment environment;
    const char *asset_root;
    bool strict;

    Words outputs;
    Integer tonemap;
    Real exposure;
    bool ascii;

    Integer backend, threads;
    const char *device;

    Real max_rmse;
    Integer op, n;

    bool json, quiet, help, version;
} Arguments;

// Reports what is wrong. The result points into `words`; free it whether or not this succeeds.
ExitCode arguments_parse(Arguments *arguments, int count, char **words);
void arguments_free(Arguments *arguments);
