// The one table of options, which drives parsing, help, the man page and shell completion.
#pragma once

#include "arguments.h"

// Each kind names the type of its field in Arguments.
typedef enum {
    VALUE_NONE,        // bool
    VALUE_INTEGER,     // Integer
    VALUE_CHOICE,      // Integer
    VALUE_REAL,        // Real
    VALUE_TRIPLE,      // Triple
    VALUE_TEXT,        // const char *
    VALUE_REPEATED,    // Words
    VALUE_ENVIRONMENT, // Environment
    VALUE_BACKGROUND,  // Background
    VALUE_SET,         // uint32_t, with a bit for each of the choices
    VALUE_SHARD,       // Shard
} ValueKind;

typedef struct {
    const char *name;
    const char *placeholder; // Stands for the value in help; a choice lists its names instead.
    const char *help;
    ValueKind kind;
    size_t field;               // Offset into Arguments.
    const char *alias;          // The one-letter form, if any.
    double least, most;         // For numbers.
    const char *const *choices; // In the order of their enum, then NULL.
} Option;

typedef struct {
    const char *title;
    unsigned commands;     // The CommandBits of those that take these options.
    const Option *options; // Ends with an entry that has no name.
} OptionGroup;

// Ends with an entry that has no title. Two groups may hold the same name, if for different
// commands and with the same kind and field.
extern const OptionGroup option_groups[];

extern const char *const backend_names[], *const tonemap_names[], *const vector_op_names[];

// The option with this name or alias that one of `command_bits` takes, or NULL.
const Option *option_find(const char *name, unsigned command_bits);

// How help shows the value: "N", "y|z", or "" for a flag.
Line option_value_syntax(const Option *option);

// How help shows the option: "-o, --output FILE".
Line option_term(const Option *option);
