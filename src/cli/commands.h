// The table of commands. Each has a file of its own.
#pragma once

#include "arguments.h"

typedef enum {
    COMMAND_RENDER = 1 << 0,
    COMMAND_DIFF = 1 << 1,
    COMMAND_BENCH = 1 << 2,
    COMMAND_VECADD = 1 << 3,
    COMMAND_DEVICES = 1 << 4,
    COMMAND_SCENES = 1 << 5,
    COMMAND_MERGE = 1 << 6,
    ANY_COMMAND = 0xffff,
} CommandBit;

struct Command {
    const char *name, *usage, *summary;
    CommandBit bit;
    ExitCode (*run)(const Arguments *arguments);
    size_t least_operands, most_operands;
    bool takes_scenes;
};

// Ends with an entry that has no name.
extern const Command commands[];

// NULL if there is no such command.
const Command *command_find(const char *name);

ExitCode run_render(const Arguments *arguments);
ExitCode run_merge(const Arguments *arguments);
ExitCode run_diff(const Arguments *arguments);
ExitCode run_bench(const Arguments *arguments);
ExitCode run_vecadd(const Arguments *arguments);
ExitCode run_devices(const Arguments *arguments);
ExitCode run_scenes(const Arguments *arguments);
ExitCode run_help(const Arguments *arguments);
ExitCode run_version(const Arguments *arguments);
