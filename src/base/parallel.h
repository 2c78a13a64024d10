// Loops over all cores.
#pragma once

#include <stddef.h>
#include <stdint.h>

// `requested`, or if that is 0 the number of cores that this process may run on.
uint32_t thread_count(uint32_t requested);

// Calls body(context, i) once for each i below `count`, in any order, and returns when all are
// done. `threads` is as for thread_count(); the calling thread is one of them.
void parallel_for(uint32_t threads, size_t count, void (*body)(void *context, size_t index),
                  void *context);

// The same for cheap items: each call gets a range [begin, end) of at most `grain` of them.
void parallel_ranges(uint32_t threads, size_t count, size_t grain,
                     void (*body)(void *context, size_t begin, size_t end), void *context);
