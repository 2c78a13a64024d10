#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "console.h"

static atomic_bool is_deferred;
static atomic_int writes, received;

static void exit_if_due(void) {
    if (received && !is_deferred && writes == 0)
        _exit(EXIT_SIGNAL + received);
}

// A second signal does no more than the first: timeout(1), for one, always sends two.
static void on_signal(int number) {
    received = number;
    exit_if_due();
}

void signals_install(void) {
    const struct sigaction stop = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    // A closed pipe and a file size limit become write errors, which are reported and cleaned up.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void signals_defer(bool deferred) {
    is_deferred = deferred;
    exit_if_due();
}

void signals_count_writes(int change) {
    writes += change;
    exit_if_due();
}

int signals_received(void) {
    return received;
}
