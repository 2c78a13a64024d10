// SIGINT and SIGTERM end the program at once, unless it has a picture to save.
#pragma once

#include <stdbool.h>

void signals_install(void);

// While deferred, or while any picture is being written, a signal is only recorded. It ends the
// program when neither holds any more.
void signals_defer(bool deferred);
void signals_count_writes(int change);

// The number of the recorded signal, or 0.
int signals_received(void);
