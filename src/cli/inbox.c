#include "inbox.h"

#include <sys/stat.h>
#include <unistd.h>

// Beyond the next scene, only as many load as have files of this size together.
enum { MOST_BYTES_AHEAD = 64 << 20 };

static size_t file_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

static void *run_load(void *user) {
    Load *load = user;
    subject_load(&load->subject, load->subject.source, load->arguments, &load->error);
    return NULL;
}

static bool start_next(Inbox *inbox) {
    const Integer threads = inbox->arguments->threads;
    const size_t cores = threads.given ? threads.value : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    const size_t ahead = inbox->started - inbox->taken;
    if (inbox->started == inbox->sources.count || ahead >= cores || ahead == MOST_LOADS - 1)
        return false;
    const char *source = inbox->sources.items[inbox->started];
    const size_t bytes = file_bytes(source);
    if (ahead > 0 && inbox->bytes_ahead + bytes > MOST_BYTES_AHEAD)
        return false;

    Load *load = &inbox->loads[inbox->started++ % MOST_LOADS];
    *load = (Load){.arguments = inbox->arguments, .file_bytes = bytes, .subject.source = source};
    inbox->bytes_ahead += bytes;
    // A new thread's heap grows by one page for each system call, which slows JSON by a tenth.
    if (inbox->sources.count == 1)
        run_load(load);
    else
        task_start(&load->task, run_load, load);
    return true;
}

static Load *wait_for_oldest(Inbox *inbox) {
    Load *load = &inbox->loads[inbox->taken++ % MOST_LOADS];
    task_wait(&load->task);
    inbox->bytes_ahead -= load->file_bytes;
    return load;
}

Load *inbox_take(Inbox *inbox) {
    if (inbox->taken == inbox->sources.count)
        return NULL;
    while (start_next(inbox))
        continue;
    Load *load = wait_for_oldest(inbox);
    while (start_next(inbox))
        continue;
    return load;
}

void inbox_close(Inbox *inbox) {
    while (inbox->taken < inbox->started)
        subject_free(&wait_for_oldest(inbox)->subject);
}
