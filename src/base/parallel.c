#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 1024 };

typedef struct {
    void (*body)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} Loop;

typedef struct {
    void (*body)(void *context, size_t begin, size_t end);
    void *context;
    size_t count, grain;
} Ranges;

uint32_t thread_count(uint32_t requested) {
    if (requested)
        return requested < MAX_THREADS ? requested : MAX_THREADS;
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

static void *take_indices(void *argument) {
    Loop *loop = argument;
    for (size_t i = loop->next++; i < loop->count; i = loop->next++)
        loop->body(loop->context, i);
    return NULL;
}

void parallel_for(uint32_t threads, size_t count, void (*body)(void *context, size_t index),
                  void *context) {
    Loop loop = {.body = body, .context = context, .count = count};
    threads = thread_count(threads);

    // If a thread cannot start, those that did take its share.
    pthread_t helpers[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&helpers[started], NULL, take_indices, &loop) == 0)
        started++;
    take_indices(&loop);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

static void run_range(void *context, size_t index) {
    const Ranges *ranges = context;
    const size_t begin = index * ranges->grain;
    const size_t end = begin + ranges->grain;
    ranges->body(ranges->context, begin, end < ranges->count ? end : ranges->count);
}

void parallel_ranges(uint32_t threads, size_t count, size_t grain,
                     void (*body)(void *context, size_t begin, size_t end), void *context) {
    Ranges ranges = {body, context, count, grain};
    parallel_for(threads, (count + grain - 1) / grain, run_range, &ranges);
}
