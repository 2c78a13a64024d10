// Reading what --json prints.
#pragma once

#include <jansson.h>
#include <string.h>

#include "support/check.h"
#include "support/shell.h"

// Runs a command, checks that each line of its output is an object, and gives them as an array.
// It is valid until the next call.
static inline json_t *json_lines(const char *command) {
    static json_t *lines;
    json_decref(lines);
    lines = json_array();
    for (const char *line = shell_ok(command); *line; line += strcspn(line, "\n") + 1) {
        json_t *object = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        if (!json_is_object(object) || !strchr(line, '\n'))
            fail_msg("%s: not a line of JSON: %s", command, line);
        json_array_append_new(lines, object);
    }
    return lines;
}

static inline json_t *json_line(const char *command) {
    json_t *lines = json_lines(command);
    assert_int_equal(json_array_size(lines), 1);
    return json_array_get(lines, 0);
}

static inline json_t *member(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    if (!value)
        fail_msg("no \"%s\" in the JSON", key);
    return value;
}

static inline double number(const json_t *object, const char *key) {
    assert_true(json_is_number(member(object, key)));
    return json_number_value(member(object, key));
}

static inline const char *text(const json_t *object, const char *key) {
    assert_true(json_is_string(member(object, key)));
    return json_string_value(member(object, key));
}
