#include "progress.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "console.h"
#include "signals.h"

#define ERASE_REST_OF_LINE "\033[K"

static atomic_bool bar_is_shown;

static Line time_left(const Progress *progress, double fraction) {
    const double gained = fraction - progress->first_fraction;
    if (gained <= 0)
        return (Line){""};
    const double seconds =
        ceil(stopwatch_ms(progress->since_first) / 1e3 * (1 - fraction) / gained);
    if (seconds < 100)
        return line_format("%.0f s left", seconds);
    if (seconds < 100 * 60)
        return line_format("%.0f min left", seconds / 60);
    return line_format("%.1f h left", seconds / 3600);
}

static void draw(void *user, double fraction) {
    static const char full[] = "########################";
    const int width = sizeof full - 1;
    Progress *progress = user;
    if (!progress->shown) {
        progress->shown = true;
        progress->since_first = stopwatch_start();
        progress->first_fraction = fraction;
    }
    const Line left = time_left(progress, fraction);
    fprintf(stderr, "\r[%-*.*s] %3.0f%%  %-12s %.32s" ERASE_REST_OF_LINE, width,
            (int)(fraction * width), full, floor(fraction * 100), left.text, progress->device_name);
    bar_is_shown = true;
}

static bool was_interrupted(void *user) {
    (void)user;
    signals_defer(true);
    return signals_received() != 0;
}

rt_callbacks progress_callbacks(Progress *progress) {
    return (rt_callbacks){
        .progress = !progress->quiet && isatty(STDERR_FILENO) ? draw : NULL,
        .should_cancel = progress->keep_so_far ? was_interrupted : NULL,
        .user = progress,
    };
}

void progress_erase(void) {
    if (atomic_exchange(&bar_is_shown, false))
        fputs("\r" ERASE_REST_OF_LINE, stderr);
}
