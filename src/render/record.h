// A reel, all but its pixels, as the line of JSON that every OpenEXR file of a render carries.
//
// docs/long-renders.md describes it. Files of every earlier format must stay readable: a new
// setting is an optional key, and tests/render/format-1 holds files to prove it.
#pragma once

#include "render/reel.h"

// How much of a reel a file holds.
typedef enum {
    KEEP_PICTURE,
    KEEP_SUMS, // A shard.
    KEEP_ALL,  // A checkpoint.
} Keep;

// Release it with free().
char *record_format(const Reel *reel, Keep keep, rt_error *error);

// Gives a reel without memory for its films.
bool record_parse(const char *text, Reel *reel, Keep *keep, rt_error *error);

// Fails with the first difference, unless they are of one picture. Shard numbers may differ.
bool recipe_check_same(const Recipe *found, const Recipe *wanted, rt_error *error);
