// From a primitive's accessors to a mesh of triangles, in its default pose.
#pragma once

#include "import/gltf/material.h"
#include "import/gltf/node.h"

// The file's codes. Those below are points and lines.
enum { MODE_TRIANGLES = 4, MODE_TRIANGLE_STRIP, MODE_TRIANGLE_FAN };

typedef struct {
    Item item;
    size_t mesh_index; // In the file.
    size_t mode;
    const AddedMaterial *material;
    const json_t *morph_weights;
    Item skin; // Without JSON if the primitive is rigid.
    Affine skin_frame;
    uint32_t in_scene;
    bool repeat; // An earlier primitive fills in the same mesh.
} Primitive;

// Such as "TEXCOORD_1".
typedef struct {
    char text[32];
} AttributeName;
AttributeName attribute_name(const char *semantic, size_t set);

// How many triangles `corners` indices make.
size_t triangles_in(size_t mode, size_t corners);

// Primitives with equal keys and no pose decode to equal meshes.
typedef struct {
    size_t mode, indices, draco_view, positions, normals, colors, tangents, uvs[2];
} GeometryKey;
bool geometry_key(const Primitive *primitive, GeometryKey *key, rt_error *error);

// Fills in the scene's mesh. Safe on any thread.
bool geometry_decode(Document *document, const Node *nodes, const Primitive *primitive,
                     rt_error *error);
