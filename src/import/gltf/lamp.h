// KHR_lights_punctual.
#pragma once

#include "import/gltf/node.h"

// Adds the node's light, if it has one.
bool lamp_add(const Document *document, const Node *node, rt_error *error);
