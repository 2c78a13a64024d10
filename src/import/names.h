// Numbers distinct names from 0, in the order they first appear.
#pragma once

#include "base/memory.h"
#include "import/scanner.h"
#include "kernel/enums.h"

// All zero is the empty table.
typedef struct {
    ARRAY(const char *) list;
    void *tree;
} Names;

// NONE if the table lacks the name.
uint32_t names_find(const Names *names, Word name);

// Adds the name if it is new.
bool names_number(Names *names, Word name, uint32_t *number, rt_error *error);

void names_free(Names *names);

static inline Word word_of(const char *text) {
    return (Word){text, strlen(text)};
}
