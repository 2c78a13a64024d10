// Hands out a command's scenes in order, while the next few load on other threads.
#pragma once

#include "subject.h"
#include "task.h"

enum { MOST_LOADS = 9 };

typedef struct {
    Task task;
    const Arguments *arguments;
    size_t file_bytes;
    Subject subject; // Its world is NULL if the load failed.
    rt_error error;
} Load;

// Start with the first two fields set and the rest zero.
typedef struct {
    const Arguments *arguments;
    Words sources;
    size_t started, taken;
    size_t bytes_ahead;
    Load loads[MOST_LOADS]; // A ring.
} Inbox;

// NULL after the last. Free its subject before the next call.
Load *inbox_take(Inbox *inbox);

// Frees what was never taken.
void inbox_close(Inbox *inbox);
