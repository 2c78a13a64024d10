// Scenes written out in a test. Single quotes stand for double ones, which C would need escaped.
#pragma once

#include "scene/scene.h"

// Writes a scratch file and gives its path.
const char *scene_text_write(const char *name, const char *text);

// Fails the test if the scene does not load.
rt_scene *scene_text_load(const char *text);
