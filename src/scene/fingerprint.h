#pragma once

#include "scene/scene.h"

// A CRC-32 of all that decides the scene's look, apart from its cameras and settings. It is stored
// in checkpoints and shards, so it must stay what it is: fields go in one by one, and a new field
// may go in only when it differs from its default.
uint32_t scene_fingerprint(const rt_scene *scene);
