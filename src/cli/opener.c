#include "opener.h"

#include "stopwatch.h"

static void *open_device(void *user) {
    Opener *opener = user;
    const Stopwatch watch = stopwatch_start();
    opener->device = rt_device_open(&opener->options, &opener->error);
    opener->open_ms = stopwatch_ms(watch);
    return NULL;
}

void opener_start(Opener *opener, rt_backend backend, const Arguments *arguments) {
    *opener = (Opener){0};
    opener->options = (rt_device_options){
        .backend = backend,
        .gpu = backend == RT_BACKEND_CPU ? NULL : arguments->device,
        .threads = (uint32_t)arguments->threads.value,
    };
    // The CPU opens faster than a thread starts.
    if (backend == RT_BACKEND_CPU)
        open_device(opener);
    else
        task_start(&opener->task, open_device, opener);
}

rt_device *opener_wait(Opener *opener, rt_error *error) {
    task_wait(&opener->task);
    if (!opener->device)
        *error = opener->error;
    return opener->device;
}

void opener_close(Opener *opener) {
    task_wait(&opener->task);
    rt_device_destroy(opener->device);
}
