// SIGINT and SIGTERM end the program at once, unless it has a picture to save.
#pragma once

#include <stdbool.h>

void signals_install(void);

// While deferred, a signal is only recorded.
void signals_defer(bool deferred);

// The number of the recorded signal, or 0.
int signals_received(void);
