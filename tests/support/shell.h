// Runs command lines as a user would: in the scratch folder, with this build's rt on the PATH.
#pragma once

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    int code; // The exit code, or minus the signal that killed it.
    char out[16384], err[16384];
} Outcome;

// The result is valid until the next call.
const Outcome *shell(const char *format, ...) PRINTF_LIKE(1);

// The command succeeds, and this is its stdout.
const char *shell_ok(const char *command);

// The command exits with `code`, and all that it prints is one line, "rt: ...", with `text` in it.
void assert_refused(const char *command, int code, const char *text);

void assert_contains(const char *text, const char *part);

// A command that runs with a terminal as its stderr.
typedef struct {
    pid_t process;
    int screen;
    size_t length;
    char shown[65536];
} Terminal;

// `command` is one program, which replaces the shell, so that a signal to `process` reaches it.
void terminal_start(Terminal *terminal, const char *command);

// Reads on until `text` has been shown; fails if the command ends first.
void terminal_await(Terminal *terminal, const char *text);

// Reads to the end, and gives the exit code.
int terminal_finish(Terminal *terminal);
