// A function that runs on a thread of its own.
#pragma once

#include <pthread.h>
#include <stdbool.h>

// All zero is a task that has ended.
typedef struct {
    pthread_t thread;
    bool running;
} Task;

// If there is no thread to be had, it runs before this returns.
static inline void task_start(Task *task, void *(*run)(void *), void *argument) {
    task->running = pthread_create(&task->thread, NULL, run, argument) == 0;
    if (!task->running)
        run(argument);
}

static inline void task_wait(Task *task) {
    if (task->running)
        pthread_join(task->thread, NULL);
    task->running = false;
}
