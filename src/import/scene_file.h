// The reader of rt's own JSON scenes. docs/scenes.md describes the format.
#pragma once

#include "scene/scene.h"

typedef struct {
    const char *name; // For messages. Unless the scene is built in, also its path.
    const uint8_t *text;
    size_t size;
    bool built_in; // The images that it names are built in too.
} SceneFile;

// Fills an empty scene. The caller puts the file's name before an error's message.
bool scene_file_read(const SceneFile *file, const rt_load_options *options, rt_scene *scene,
                     rt_error *error);
