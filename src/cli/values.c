#include "values.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NUMERALS DIGITS "+-.eE"

// Reads a number in the option's range and steps past it. Holding it to `alphabet` keeps out the
// spaces, hexadecimal, "inf" and "nan" that strtod() accepts. The program never sets a locale.
static bool read_number(const char **text, const char *alphabet, const Option *option,
                        double *number) {
    const size_t length = strspn(*text, alphabet);
    char *end;
    *number = strtod(*text, &end);
    const bool well_formed = length > 0 && end == *text + length;
    *text = end;
    return well_formed && *number >= option->least && *number <= option->most;
}

static ExitCode store_integer(Integer *integer, const Option *option, const char *text) {
    const char *rest = text;
    double number;
    if (!read_number(&rest, DIGITS, option, &number) || *rest)
        return usage_error("%s takes a whole number from %.0f to %.0f, not '%s'", option->name,
                           option->least, option->most, text);
    *integer = (Integer){true, (uint64_t)number};
    return EXIT_DONE;
}

static ExitCode store_real(Real *real, const Option *option, const char *text) {
    const char *rest = text;
    if (!read_number(&rest, NUMERALS, option, &real->value) || *rest)
        return usage_error("%s takes a number from %g to %g, not '%s'", option->name, option->least,
                           option->most, text);
    real->given = true;
    return EXIT_DONE;
}

static ExitCode store_triple(Triple *triple, const Option *option, const char *text) {
    const char *rest = text;
    for (int i = 0; i < 3; i++) {
        const char separator = i < 2 ? ',' : '\0';
        if (!read_number(&rest, NUMERALS, option, &triple->value[i]) || *rest++ != separator)
            return usage_error("%s takes %s, three numbers from %g to %g, not '%s'", option->name,
                               option->placeholder, option->least, option->most, text);
    }
    triple->given = true;
    return EXIT_DONE;
}

// The index of the choice with this name, or of the NULL after the last.
static size_t find_choice(const Option *option, const char *name, size_t length) {
    const char *const *choice = option->choices;
    while (*choice && (strncmp(name, *choice, length) != 0 || (*choice)[length]))
        choice++;
    return (size_t)(choice - option->choices);
}

static ExitCode store_choice(Integer *choice, const Option *option, const char *text) {
    *choice = (Integer){true, find_choice(option, text, strlen(text))};
    if (option->choices[choice->value])
        return EXIT_DONE;
    const Line syntax = option_value_syntax(option);
    return usage_error("%s takes %s, not '%s'", option->name, syntax.text, text);
}

// An image's name has letters, so text without any is a colour, even a mistyped one.
static ExitCode store_environment(Environment *environment, const Option *option,
                                  const char *text) {
    const bool is_color = text[strspn(text, NUMERALS ", ")] == '\0';
    *environment = (Environment){.file = is_color ? NULL : text};
    return is_color ? store_triple(&environment->color, option, text) : EXIT_DONE;
}

static ExitCode store_background(Background *background, const Option *option, const char *text) {
    if (strcmp(text, "transparent") == 0) {
        *background = (Background){.kind = BACKGROUND_TRANSPARENT};
        return EXIT_DONE;
    }
    const char *digits = text + (text[0] == '#');
    if (strspn(digits, DIGITS "abcdefABCDEF") != 6 || digits[6])
        return usage_error("%s takes six hexadecimal digits or 'transparent', not '%s'",
                           option->name, text);
    const unsigned long rgb = strtoul(digits, NULL, 16);
    *background =
        (Background){BACKGROUND_COLOR, {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb}};
    return EXIT_DONE;
}

static ExitCode store_set(uint32_t *bits, const Option *option, const char *text) {
    *bits = 0;
    for (const char *rest = text;; rest++) {
        const size_t length = strcspn(rest, ",");
        const size_t index = find_choice(option, rest, length);
        if (!option->choices[index])
            return usage_error("%s takes any of %s, not '%.*s'", option->name, option->placeholder,
                               (int)length, rest);
        *bits |= 1u << index;
        rest += length;
        if (!*rest)
            return EXIT_DONE;
    }
}

static ExitCode store_shard(Shard *shard, const Option *option, const char *text) {
    const char *rest = text;
    double index, count;
    if (!read_number(&rest, DIGITS, option, &index) || *rest++ != '/' ||
        !read_number(&rest, DIGITS, option, &count) || *rest || index >= count)
        return usage_error("%s takes K/N, with K from 0 to N - 1, not '%s'", option->name, text);
    *shard = (Shard){(uint32_t)index, (uint32_t)count};
    return EXIT_DONE;
}

ExitCode value_store(Arguments *arguments, const Option *option, const char *text) {
    void *field = (char *)arguments + option->field;
    switch (option->kind) {
    case VALUE_INTEGER: return store_integer(field, option, text);
    case VALUE_CHOICE: return store_choice(field, option, text);
    case VALUE_REAL: return store_real(field, option, text);
    case VALUE_TRIPLE: return store_triple(field, option, text);
    case VALUE_ENVIRONMENT: return store_environment(field, option, text);
    case VALUE_BACKGROUND: return store_background(field, option, text);
    case VALUE_SET: return store_set(field, option, text);
    case VALUE_SHARD: return store_shard(field, option, text);
    case VALUE_NONE: *(bool *)field = true; break;
    case VALUE_TEXT: *(const char **)field = text; break;
    case VALUE_REPEATED: words_append(field, text); break;
    }
    return EXIT_DONE;
}
