// From the text after an option to its field in Arguments.
#pragma once

#include "options.h"

// Reports a value that is malformed or out of range. `text` is NULL for a flag.
ExitCode value_store(Arguments *arguments, const Option *option, const char *text);
