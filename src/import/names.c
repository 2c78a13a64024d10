#include "import/names.h"

#include <search.h>

typedef struct {
    Word name;
    uint32_t number;
    char text[];
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Word a = ((const Entry *)left)->name, b = ((const Entry *)right)->name;
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return memcmp(a.text, b.text, a.length);
}

uint32_t names_find(const Names *names, Word name) {
    const Entry key = {.name = name};
    Entry *const *found = tfind(&key, &names->tree, compare_entries);
    return found ? (*found)->number : NONE;
}

bool names_number(Names *names, Word name, uint32_t *number, rt_error *error) {
    *number = names_find(names, name);
    if (*number != NONE)
        return true;
    if (!array_reserve(&names->list, 1, error))
        return false;
    Entry *entry = allocate(1, sizeof *entry + name.length + 1, error);
    if (!entry)
        return false;
    entry->name = (Word){memcpy(entry->text, name.text, name.length), name.length};
    entry->number = *number = (uint32_t)names->list.count;
    if (!tsearch(entry, &names->tree, compare_entries)) {
        free(entry);
        return fail_memory(error);
    }
    names->list.items[names->list.count++] = entry->text;
    return true;
}

void names_free(Names *names) {
    tdestroy(names->tree, free);
    free(names->list.items);
}
