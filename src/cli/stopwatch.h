#pragma once

#include <time.h>

typedef struct timespec Stopwatch;

static inline Stopwatch stopwatch_start(void) {
    Stopwatch now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now;
}

static inline double stopwatch_ms(Stopwatch start) {
    const Stopwatch now = stopwatch_start();
    return (double)(now.tv_sec - start.tv_sec) * 1e3 + (double)(now.tv_nsec - start.tv_nsec) / 1e6;
}
