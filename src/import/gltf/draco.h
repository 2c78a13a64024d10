// A C face for the Draco decoder.
#pragma once

#include "import/gltf/elements.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "base/error.h"

typedef struct DracoMesh DracoMesh;

// What the mesh gives out lives until draco_free(), which accepts NULL.
DracoMesh *draco_decode(const uint8_t *data, size_t size, rt_error *error);
void draco_free(DracoMesh *mesh);

size_t draco_vertex_count(const DracoMesh *mesh);

// Three for each triangle.
Elements draco_indices(const DracoMesh *mesh);

// One element for each vertex.
bool draco_attribute(DracoMesh *mesh, size_t id, Elements *elements, rt_error *error);

#ifdef __cplusplus
}
#endif
