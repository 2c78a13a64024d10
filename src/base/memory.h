// Checked allocation and growable arrays. Everything here is released with free().
#pragma once

#include <stdlib.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed memory for `count` items. A count of 0 still gives a pointer.
void *allocate(size_t count, size_t item_size, rt_error *error);
#define ALLOCATE(Type, count, error) ((Type *)allocate(count, sizeof(Type), error))

// All zero is the empty array. Release it with free(array.items).
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Gives an empty array exactly `length` zeroed items.
#define array_allocate(array, length, error)                                                       \
    (((array)->items = allocate((array)->count = (array)->capacity = (length),                     \
                                sizeof *(array)->items, error)) != NULL)

// Appends `added` zeroed items and gives the first of them, or NULL with the array unchanged.
#define array_extend(array, added, error)                                                          \
    ((__typeof__((array)->items))array_extend_untyped(&(array)->items, &(array)->count,            \
                                                      &(array)->capacity, sizeof *(array)->items,  \
                                                      added, error))
#define array_push(array, error) array_extend(array, 1, error)

// Makes room for `added` more items, without counting or zeroing them.
#define array_reserve(array, added, error)                                                         \
    ((added) <= (array)->capacity - (array)->count ||                                              \
     array_grow_untyped(&(array)->items, (array)->count, &(array)->capacity,                       \
                        sizeof *(array)->items, added, error))

// For inner loops: it calls nothing unless the array is full.
#define array_append(array, item, error)                                                           \
    (array_reserve(array, 1, error) && ((array)->items[(array)->count++] = (item), true))

bool array_grow_untyped(void *items_pointer, size_t count, size_t *capacity, size_t item_size,
                        size_t added, rt_error *error);
void *array_extend_untyped(void *items_pointer, size_t *count, size_t *capacity, size_t item_size,
                           size_t added, rt_error *error);
