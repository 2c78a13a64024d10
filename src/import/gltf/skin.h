// Skins, in the pose that the nodes give them.
#pragma once

#include "import/gltf/node.h"

// A skinned vertex's share in four joints. Both arrays have 4 numbers for each vertex.
typedef struct {
    float *joints, *weights;
} Influences;

// Where posed vertices are measured from: a point near them, which keeps floats precise, mirrored
// if `node` is, since the node still decides which side is the front.
bool skin_frame(const Document *document, const Node *nodes, const Node *node, Item skin,
                Affine *frame, rt_error *error);

// Moves the vertices into that frame. Safe on any thread.
bool skin_pose(Document *document, const Node *nodes, Item skin, const Affine *frame,
               const Influences *sets, size_t set_count, SceneMesh *mesh, rt_error *error);
