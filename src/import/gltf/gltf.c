// glTF 2.0 and GLB. One thread walks the scene's JSON and finds out what it uses; then all cores
// decode those images and primitives.
#include <stdatomic.h>

#include "base/parallel.h"
#include "import/gltf/camera.h"
#include "import/gltf/lamp.h"
#include "import/gltf/mesh.h"

typedef struct {
    Meshes *meshes;
    atomic_size_t first_failure; // The earliest is reported, so that timing has no say.
    pthread_mutex_t lock;
    rt_error *error;
} Decoding;

// Images come first, because they are the slowest.
static void decode_task(void *context, size_t task) {
    Decoding *decoding = context;
    const Meshes *meshes = decoding->meshes;
    const size_t image_count = meshes->textures->images.count;
    if (task < image_count) {
        textures_decode(meshes->textures, task);
        return;
    }
    const Primitive *primitive = &meshes->primitives.items[task - image_count];
    rt_error error;
    if (primitive->repeat || task > decoding->first_failure ||
        geometry_decode(meshes->document, meshes->nodes, primitive, &error))
        return;
    pthread_mutex_lock(&decoding->lock);
    if (task < decoding->first_failure) {
        decoding->first_failure = task;
        *decoding->error = error;
    }
    pthread_mutex_unlock(&decoding->lock);
}

static bool decode(Meshes *meshes, rt_error *error) {
    Decoding decoding = {meshes, SIZE_MAX, PTHREAD_MUTEX_INITIALIZER, error};
    textures_schedule(meshes->textures);
    parallel_for(meshes->document->file->threads,
                 meshes->textures->images.count + meshes->primitives.count, decode_task, &decoding);
    pthread_mutex_destroy(&decoding.lock);
    return decoding.first_failure == SIZE_MAX;
}

static bool place_nodes(Meshes *meshes, rt_error *error) {
    const size_t count = document_count(meshes->document, "nodes");
    for (const Node *node = meshes->nodes; node < meshes->nodes + count; node++)
        if (node->in_scene && node->visible &&
            !(meshes_place(meshes, node, error) && lamp_add(meshes->document, node, error)))
            return fail_within(error, "nodes[%zu]", node->item.index);
    return true;
}

bool gltf_read(const ModelFile *file, rt_scene *scene, rt_error *error) {
    Document document;
    Textures textures = {.document = &document};
    Meshes meshes = {0};
    Node *nodes =
        document_open(&document, file, scene, error) ? nodes_read(&document, error) : NULL;
    const bool read = nodes && cameras_add(&document, nodes, error) &&
                      meshes_create(&meshes, nodes, &textures, error) &&
                      place_nodes(&meshes, error) && decode(&meshes, error) &&
                      textures_bind(&textures, error);
    meshes_free(&meshes);
    textures_free(&textures);
    free(nodes);
    document_close(&document);
    return read;
}
