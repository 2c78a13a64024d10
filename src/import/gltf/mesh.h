// Placing meshes: adds objects and materials, and lists the primitives that are to be decoded.
#pragma once

#include "import/gltf/geometry.h"

// A stretch of the list of primitives.
typedef struct {
    size_t begin, end;
    bool listed;
} PrimitiveRun;

typedef struct {
    AddedMaterial material;
    bool added;
} MaterialEntry;

typedef struct {
    Document *document;
    const Node *nodes;
    Textures *textures;
    ARRAY(Primitive) primitives;
    PrimitiveRun *shared_runs; // For each mesh of the file, as nodes that do not pose it share it.
    MaterialEntry *materials;  // For each material of the file, and then the default one.
    json_t *by_geometry;       // A hash table from a GeometryKey to the scene's mesh.
    size_t triangle_count;
} Meshes;

// Free them even if this fails.
bool meshes_create(Meshes *meshes, const Node *nodes, Textures *textures, rt_error *error);
void meshes_free(Meshes *meshes);

// Places the node's mesh, if it has one. The scene's meshes stay empty until geometry_decode().
bool meshes_place(Meshes *meshes, const Node *node, rt_error *error);
