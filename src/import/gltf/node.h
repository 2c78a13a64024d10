// The node trees, checked and flattened.
#pragma once

#include "import/gltf/document.h"

typedef struct {
    Item item;
    Affine world;
    uint32_t parent; // NONE for a root.
    uint32_t depth;  // From 1; 0 until `world` is known.
    bool visible;
    bool in_scene;
} Node;

// One for each node of the file, or NULL. Release them with free().
Node *nodes_read(const Document *document, rt_error *error);

// Scales, then rotates by the quaternion (x, y, z, w), then translates.
Affine node_transform(const double translation[3], const double rotation[4], const double scale[3]);

// From a 4x4 matrix that is stored column by column.
Affine node_matrix(const double matrix[16]);
