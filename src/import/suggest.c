#include "import/suggest.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { COMPARED_LENGTH = 48 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// Levenshtein's distance, blind to letter case.
static size_t edit_distance(const char *a, const char *b) {
    const size_t a_length = strnlen(a, COMPARED_LENGTH), b_length = strnlen(b, COMPARED_LENGTH);
    size_t row[COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= COMPARED_LENGTH; j++)
        row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            const size_t replaced = diagonal + (lower_case(a[i]) != lower_case(b[j]));
            diagonal = row[j + 1];
            row[j + 1] = smaller(replaced, smaller(row[j], diagonal) + 1);
        }
    }
    return row[b_length];
}

static void add_to_known(Suggestion *suggestion, const char *name) {
    static const char more[] = "...";
    const size_t used = strlen(suggestion->known), room = sizeof suggestion->known - used;
    if (strstr(suggestion->known, more))
        return;
    const size_t needed = strlen(name) + 2 * strlen(", ") + sizeof more;
    snprintf(suggestion->known + used, room, "%s%s", used ? ", " : "",
             needed <= room ? name : more);
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
    add_to_known(suggestion, name);
    const size_t distance = edit_distance(suggestion->word, name);
    const size_t lengths =
        strnlen(suggestion->word, COMPARED_LENGTH) + strnlen(name, COMPARED_LENGTH);
    const bool plausible = 4 * distance <= lengths;
    if (plausible && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

const char *suggestion_hint(Suggestion *suggestion) {
    if (suggestion->nearest)
        snprintf(suggestion->hint, sizeof suggestion->hint, "did you mean \"%s\"?",
                 suggestion->nearest);
    else
        snprintf(suggestion->hint, sizeof suggestion->hint, "the known ones are: %s",
                 suggestion->known[0] ? suggestion->known : "none");
    return suggestion->hint;
}
