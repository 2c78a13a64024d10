#include "import/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "import/scanner.h"

// The buffer doubles, and the old one is freed last.
enum { TOKEN_BYTES_PER_BYTE = 3 };

static bool is_letter(uint8_t c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

// Jansson stops after such a word, or before it if it has a sign.
static bool is_at_non_finite(const uint8_t *text, size_t size, size_t end) {
    size_t first = end;
    while (first > 0 && is_letter(text[first - 1]))
        first--;
    while (end < size && is_letter(text[end]))
        end++;
    const Word word = {(const char *)text + first, end - first};
    return word_is(word, "nan") || word_is(word, "inf") || word_is(word, "infinity");
}

// Jansson says what it expected; people want to hear what they did. `end` is just past the token
// that it refused. NULL if the mistake is none of the usual ones.
static const char *syntax_mistake(const uint8_t *text, size_t size, size_t end) {
    const uint8_t last = text[end - 1];
    if (last == '/' || last == '#')
        return "JSON does not allow comments";
    if (last == '\'')
        return "JSON needs double quotes";
    if (is_at_non_finite(text, size, end))
        return "JSON does not allow NaN or Infinity; every number must be finite";

    size_t before = end - 1;
    while (before > 0 && text[before - 1] <= ' ')
        before--;
    if ((last == ']' || last == '}') && before > 0 && text[before - 1] == ',')
        return "JSON does not allow a trailing comma";
    return NULL;
}

static const char *cause(const uint8_t *text, size_t size, const json_error_t *problem) {
    const size_t end = (size_t)problem->position;
    const char *mistake = NULL;
    switch (json_error_code(problem)) {
    case json_error_stack_overflow: return "the nesting is too deep";
    case json_error_invalid_utf8: return "the text is not UTF-8";
    case json_error_premature_end_of_input: return "the text ends too early";
    case json_error_invalid_syntax:
    case json_error_end_of_input_expected:
        // A token that starts with a quote is a string, whatever it ends in.
        if (end > 0 && end <= size && !strstr(problem->text, "near '\""))
            mistake = text_has_odd_space(problem->text, strlen(problem->text))
                          ? ODD_SPACE_MESSAGE
                          : syntax_mistake(text, size, end);
        break;
    default: break;
    }
    return mistake ? mistake : problem->text;
}

json_t *json_parse(const uint8_t *data, size_t size, rt_error *error) {
    const uint8_t *text = (const uint8_t *)text_start(data, size, error);
    if (!text)
        return NULL;
    size -= (size_t)(text - data);

    // Jansson overruns its buffer for a token if that cannot grow, so make sure that it can.
    void *volatile room = malloc(size * TOKEN_BYTES_PER_BYTE + 1);
    if (!room) {
        error_set(error, RT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    free(room);

    errno = 0;
    json_error_t problem = {0};
    json_t *root = json_loadb((const char *)text, size,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (root)
        return root;
    // Jansson leaves a failed allocation unexplained, or takes it for a mistake in the text.
    if (errno == ENOMEM)
        error_set(error, RT_ERROR_MEMORY, "out of memory");
    else
        error_set(error, RT_ERROR_INPUT, "line %d: %s", problem.line, cause(text, size, &problem));
    return NULL;
}
