// Choosing the reader for a model file.
#pragma once

#include "scene/scene.h"

// For messages.
#define MODEL_EXTENSIONS ".glb, .gltf, .obj, .ply or .stl"

bool model_format_known(const char *path);

// Appends the file's content to the scene, standing along y. The error names the path.
bool model_load(const char *path, const rt_load_options *options, rt_scene *scene, rt_error *error);
