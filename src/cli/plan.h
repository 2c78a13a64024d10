// The pictures that a command will make, and whether it can save them all.
#pragma once

#include "outputs.h"

Words plan_sources(const Arguments *arguments);

// How many views each scene has.
uint32_t plan_frames(const Arguments *arguments);

// The result points to `checkpoint`.
rt_plan plan_for_picture(const Arguments *arguments, Picture picture, Path *checkpoint);

// Reports an output that cannot be written, that is named twice or is an input, and an option that
// none of the outputs can hold.
ExitCode plan_check(const Arguments *arguments);

// The same for a command that makes one picture of its operands, and takes each -o as it stands.
ExitCode plan_check_plain(const Arguments *arguments);
