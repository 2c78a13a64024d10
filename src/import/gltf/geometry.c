#include "import/gltf/geometry.h"

#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "import/gltf/accessor.h"
#include "import/gltf/buffer.h"
#include "import/gltf/draco.h"
#include "import/gltf/skin.h"

typedef struct {
    Document *document;
    const Primitive *primitive;
    const json_t *attributes;
    DracoMesh *draco; // NULL if nothing is compressed.
    const json_t *draco_ids;
    size_t stored_vertices;
    Selection used_vertices;
    SceneMesh *mesh;
    rt_error *error;
} Decoder;

AttributeName attribute_name(const char *semantic, size_t set) {
    AttributeName name;
    snprintf(name.text, sizeof name.text, "%s_%zu", semantic, set);
    return name;
}

size_t triangles_in(size_t mode, size_t corners) {
    if (corners < 3)
        return 0;
    return mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
}

// The first set is read even if unused, for a material that a scene file puts in its place.
static uint32_t uv_set_count(const AddedMaterial *material) {
    return material->uv_sets.count > 0 ? material->uv_sets.count : 1;
}

static AttributeName uv_name(const AddedMaterial *material, uint32_t set) {
    return attribute_name("TEXCOORD", material->uv_sets.sources[set]);
}

static const json_t *draco_of(const Primitive *primitive) {
    return property_extension(primitive->item.json, "KHR_draco_mesh_compression");
}

bool geometry_key(const Primitive *primitive, GeometryKey *key, rt_error *error) {
    const json_t *attributes = property(primitive->item.json, "attributes");
    const AddedMaterial *material = primitive->material;
    memset(key, 0xff, sizeof *key); // What is absent must differ from number 0.
    key->mode = primitive->mode;
    for (uint32_t set = 0; set < uv_set_count(material); set++)
        if (!property_size(attributes, uv_name(material, set).text, &key->uvs[set], error))
            return false;
    return property_size(primitive->item.json, "indices", &key->indices, error) &&
           property_size(draco_of(primitive), "bufferView", &key->draco_view, error) &&
           property_size(attributes, "POSITION", &key->positions, error) &&
           property_size(attributes, "NORMAL", &key->normals, error) &&
           property_size(attributes, "COLOR_0", &key->colors, error) &&
           (!material->has_normal_map ||
            property_size(attributes, "TANGENT", &key->tangents, error));
}

// ---- Triangles

static bool open_vertices(Decoder *decoder) {
    const json_t *compression = draco_of(decoder->primitive);
    if (!compression) {
        Accessor positions;
        if (!accessor_open(decoder->document, decoder->attributes, "POSITION", NULL, 0, &positions,
                           decoder->error))
            return false;
        decoder->stored_vertices = positions.elements.count;
        return true;
    }
    BufferView view;
    if (!buffer_view_open(decoder->document, compression, &view, decoder->error))
        return false;
    decoder->draco = draco_decode(view.bytes.data, view.bytes.size, decoder->error);
    if (!decoder->draco)
        return false;
    decoder->draco_ids = property(compression, "attributes");
    decoder->stored_vertices = draco_vertex_count(decoder->draco);
    return true;
}

static uint32_t *read_corners(const Decoder *decoder, size_t *count) {
    const json_t *json = decoder->primitive->item.json;
    if (!decoder->draco && !property(json, "indices")) {
        *count = decoder->stored_vertices;
        uint32_t *corners = ALLOCATE(uint32_t, *count, decoder->error);
        for (size_t i = 0; corners && i < *count; i++)
            corners[i] = (uint32_t)i;
        return corners;
    }
    Accessor indices;
    if (decoder->draco)
        indices = (Accessor){.elements = draco_indices(decoder->draco)};
    else if (!accessor_open(decoder->document, json, "indices", NULL, 0, &indices, decoder->error))
        return NULL;
    *count = indices.elements.count;
    return accessor_indices(&indices, decoder->error);
}

static uint32_t *unroll(size_t mode, const uint32_t *corners, size_t triangles, rt_error *error) {
    uint32_t *indices = ALLOCATE(uint32_t, 3 * triangles, error);
    const bool strip = mode == MODE_TRIANGLE_STRIP;
    for (size_t i = 0; indices && i < triangles; i++) {
        // Every other triangle of a strip runs the other way round.
        indices[3 * i] = corners[strip ? i : i + 1];
        indices[3 * i + 1] = corners[strip ? i + 1 + i % 2 : i + 2];
        indices[3 * i + 2] = corners[strip ? i + 2 - i % 2 : 0];
    }
    return indices;
}

static bool read_triangles(const Decoder *decoder) {
    // Draco gives a list, whatever went in.
    const size_t mode = decoder->draco ? MODE_TRIANGLES : decoder->primitive->mode;
    SceneMesh *mesh = decoder->mesh;
    size_t count = 0;
    uint32_t *corners = mesh->indices = read_corners(decoder, &count);
    if (!corners)
        return false;
    const size_t triangles = triangles_in(mode, count);
    if (triangles == 0 || triangles > MAX_TRIANGLES)
        return fail(decoder->error, RT_ERROR_INPUT, "it has %zu triangles", triangles);
    if (mode != MODE_TRIANGLES) {
        mesh->indices = unroll(mode, corners, triangles, decoder->error);
        free(corners);
    }
    mesh->triangle_count = (uint32_t)triangles;
    return mesh->indices != NULL;
}

// Many primitives often share one set of vertices. Each keeps only those that it uses.
static bool select_vertices(Decoder *decoder) {
    uint32_t *indices = decoder->mesh->indices;
    const size_t count = (size_t)decoder->mesh->triangle_count * 3;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = indices[i] < lowest ? indices[i] : lowest;
        highest = indices[i] > highest ? indices[i] : highest;
    }
    if (highest >= decoder->stored_vertices)
        return fail(decoder->error, RT_ERROR_INPUT, "an index is %u, but there are %zu vertices",
                    highest, decoder->stored_vertices);

    const size_t span = (size_t)highest - lowest + 1;
    uint32_t *places = ALLOCATE(uint32_t, span, decoder->error);
    if (!places)
        return false;
    for (size_t i = 0; i < count; i++)
        places[indices[i] - lowest] = 1;
    uint32_t used = 0;
    for (size_t i = 0; i < span; i++) {
        const uint32_t mark = places[i];
        places[i] = used;
        used += mark;
    }
    decoder->used_vertices.count = decoder->mesh->vertex_count = used;

    const bool in_place = used == (size_t)highest + 1;
    uint32_t *sources = in_place ? NULL : ALLOCATE(uint32_t, used, decoder->error);
    for (size_t i = 0; sources && i < count; i++) {
        const uint32_t place = places[indices[i] - lowest];
        sources[place] = indices[i];
        indices[i] = place;
    }
    decoder->used_vertices.sources = sources;
    free(places);
    return in_place || sources;
}

// ---- Attributes

// `owner` is the primitive's attributes or one of its morph targets.
static float *read_values(const Decoder *decoder, const json_t *owner, const char *name,
                          uint32_t width, const float *fourth) {
    rt_error *error = decoder->error;
    const bool compressed = owner == decoder->attributes && property(decoder->draco_ids, name);
    Elements decoded;
    size_t id = 0;
    if (compressed && (!property_size(decoder->draco_ids, name, &id, error) ||
                       !draco_attribute(decoder->draco, id, &decoded, error)))
        return NULL;
    Accessor accessor;
    if (!accessor_open(decoder->document, owner, name, compressed ? &decoded : NULL,
                       decoder->stored_vertices, &accessor, error))
        return NULL;
    return accessor_floats(&accessor, decoder->used_vertices, width, fourth, error);
}

static bool morph(const Decoder *decoder, const char *name, uint32_t width, float *values) {
    const json_t *targets = property(decoder->primitive->item.json, "targets");
    for (size_t t = 0; t < json_array_size(targets); t++) {
        const json_t *target = json_array_get(targets, t);
        const double weight =
            json_number_value(json_array_get(decoder->primitive->morph_weights, t));
        if (weight == 0 || !property(target, name))
            continue;
        float *steps = read_values(decoder, target, name, width, width == 4 ? &(float){0} : NULL);
        if (!steps)
            return fail_within(decoder->error, "targets[%zu]", t);
        bool in_range = true;
        for (size_t i = 0; i < decoder->used_vertices.count * width; i++) {
            const double value = values[i] + weight * steps[i];
            in_range &= value >= -MAX_COORDINATE && value <= MAX_COORDINATE;
            values[i] = in_range ? (float)value : 0;
        }
        free(steps);
        if (!in_range)
            return fail(decoder->error, RT_ERROR_INPUT, "targets[%zu] moves it beyond %g", t,
                        MAX_COORDINATE);
    }
    return true;
}

// Leaves `values` NULL if the primitive lacks the attribute.
static bool read_attribute(const Decoder *decoder, const char *name, uint32_t width,
                           const float *fourth, float **values) {
    if (!property(decoder->attributes, name))
        return true;
    *values = read_values(decoder, decoder->attributes, name, width, fourth);
    return (*values && morph(decoder, name, width, *values)) ||
           fail_within(decoder->error, "%s", name);
}

static bool read_attributes(const Decoder *decoder) {
    SceneMesh *mesh = decoder->mesh;
    const AddedMaterial *material = decoder->primitive->material;
    if (!read_attribute(decoder, "POSITION", 3, NULL, &mesh->positions) ||
        !read_attribute(decoder, "NORMAL", 3, NULL, &mesh->normals) ||
        !read_attribute(decoder, "COLOR_0", 4, &(float){1}, &mesh->colors))
        return false;
    for (size_t i = 0; mesh->colors && i < (size_t)mesh->vertex_count * 4; i++)
        mesh->colors[i] = mesh->colors[i] < 0 ? 0 : mesh->colors[i] > 1 ? 1 : mesh->colors[i];
    if (mesh->normals && material->has_normal_map &&
        !read_attribute(decoder, "TANGENT", 4, NULL, &mesh->tangents))
        return false;
    for (uint32_t set = 0; set < uv_set_count(material); set++)
        if (!read_attribute(decoder, uv_name(material, set).text, 2, NULL, &mesh->uvs[set]))
            return false;
    return true;
}

static bool read_influence(const Decoder *decoder, const char *semantic, size_t set,
                           float **values) {
    const AttributeName name = attribute_name(semantic, set);
    return property_require(decoder->attributes, name.text, decoder->error) &&
           read_attribute(decoder, name.text, 4, NULL, values);
}

static bool apply_skin(const Decoder *decoder, const Node *nodes) {
    const Primitive *primitive = decoder->primitive;
    size_t count = 0;
    while (property(decoder->attributes, attribute_name("JOINTS", count).text))
        count++;
    if (count > MAX_JOINT_SETS)
        return fail(decoder->error, RT_ERROR_INPUT, "it has more than %d sets of joints",
                    MAX_JOINT_SETS);
    Influences *sets = ALLOCATE(Influences, count, decoder->error);
    if (!sets)
        return false;
    bool posed = true;
    for (size_t set = 0; posed && set < count; set++)
        posed = read_influence(decoder, "JOINTS", set, &sets[set].joints) &&
                read_influence(decoder, "WEIGHTS", set, &sets[set].weights);
    posed = posed && skin_pose(decoder->document, nodes, primitive->skin, &primitive->skin_frame,
                               sets, count, decoder->mesh, decoder->error);
    for (size_t set = 0; set < count; set++) {
        free(sets[set].joints);
        free(sets[set].weights);
    }
    free(sets);
    return posed;
}

bool geometry_decode(Document *document, const Node *nodes, const Primitive *primitive,
                     rt_error *error) {
    Decoder decoder = {.document = document,
                       .primitive = primitive,
                       .attributes = property(primitive->item.json, "attributes"),
                       .mesh = &document->scene->meshes.items[primitive->in_scene],
                       .error = error};
    const bool decoded = open_vertices(&decoder) && read_triangles(&decoder) &&
                         select_vertices(&decoder) && read_attributes(&decoder) &&
                         (!primitive->skin.json || apply_skin(&decoder, nodes));
    free(decoder.used_vertices.sources);
    draco_free(decoder.draco);
    return decoded || fail_within(error, "meshes[%zu].primitives[%zu]", primitive->mesh_index,
                                  primitive->item.index);
}
