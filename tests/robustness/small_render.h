// All that a user of the library does for one picture, at the smallest size.
#pragma once

#include <rt/rt.h>

#define SEED(name) SOURCE_DIR "/tests/fuzz/seeds/" name

enum { SMALL_SIDE = 8 };

typedef struct {
    float rgba[4 * SMALL_SIDE * SMALL_SIDE];
} SmallPicture;

bool small_pictures_equal(const SmallPicture *a, const SmallPicture *b);

// Loads `source`, opens a device, builds, renders on one thread, and saves to `output` unless that
// is NULL. Frees everything, whatever fails.
bool small_render(const char *source, rt_backend backend, const char *output, SmallPicture *picture,
                  rt_error *error);

// The last steps of that. Takes over the image, which is NULL after a failure.
bool small_picture_save(rt_image *image, const char *output, SmallPicture *picture,
                        rt_error *error);
