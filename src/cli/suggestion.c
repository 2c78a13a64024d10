#include "suggestion.h"

#include <string.h>

void suggestion_consider(Suggestion *suggestion, const char *known) {
    const size_t distance = rt_text_distance(suggestion->typed, known);
    const size_t letters = strlen(known + strspn(known, "-"));
    if (distance <= (letters + 1) / 2 && distance <= 3 &&
        (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}

ExitCode suggestion_report(const Suggestion *suggestion, const char *kind, const char *advice) {
    if (!suggestion->nearest)
        return usage_error("unknown %s '%s'; %s", kind, suggestion->typed, advice);
    return usage_error("unknown %s '%s'; did you mean '%s'?", kind, suggestion->typed,
                       suggestion->nearest);
}
