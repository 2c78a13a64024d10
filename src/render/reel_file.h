// Reels in OpenEXR files: a picture that any viewer shows, with the record and the raw films.
#pragma once

#include "base/file.h"
#include "image/layers.h"
#include "render/record.h"

// Puts the record into the image's extras, and as much of the films as `keep` says.
bool reel_attach(const Reel *reel, Keep keep, rt_image *image, rt_error *error);

typedef struct {
    Bytes content;
    LayerFile *layers;
    Keep keep;
    Reel reel;
} ReelFile;

// Reads the record. Close the file whether or not this succeeds. Only an RT_ERROR_IO names the
// path.
bool reel_file_open(ReelFile *file, const char *path, rt_error *error);

// Gives the file's reel its films, and verifies the checksum.
bool reel_file_read_films(ReelFile *file, uint32_t threads, rt_error *error);

void reel_file_close(ReelFile *file);
