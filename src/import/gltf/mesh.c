#include "import/gltf/mesh.h"

#include <math.h>

#include "base/limits.h"
#include "import/gltf/accessor.h"
#include "import/gltf/skin.h"

// The parts of an instance's transform.
enum { TRANSLATION, ROTATION, SCALE, PART_COUNT };
static const char *const part_names[PART_COUNT] = {"TRANSLATION", "ROTATION", "SCALE"};
static const uint32_t part_widths[PART_COUNT] = {3, 4, 3};

static const json_t *instance_attributes(const json_t *node) {
    return property(property_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
}

// These three only estimate: what is wrong with the file is reported when it is read in earnest.
static const json_t *entry_of(const Document *document, const char *list, const json_t *reference) {
    Item item = {0};
    if (reference)
        item_at(document_list(document, list), reference, list, &item, &(rt_error){0});
    return item.json;
}

static double count_instances(const Document *document, const json_t *node) {
    const json_t *attributes = instance_attributes(node);
    double count = 1;
    for (int part = 0; part < PART_COUNT; part++) {
        const json_t *accessor =
            entry_of(document, "accessors", property(attributes, part_names[part]));
        count = fmax(count, json_number_value(property(accessor, "count")));
    }
    return count;
}

// Nodes, instances and primitives multiply, so a small file can ask for any number of objects.
static double count_objects(const Document *document, const Node *nodes) {
    double count = 0;
    for (size_t i = 0, node_count = document_count(document, "nodes"); i < node_count; i++) {
        const json_t *json = nodes[i].item.json;
        const json_t *mesh = entry_of(document, "meshes", property(json, "mesh"));
        if (mesh && nodes[i].in_scene && nodes[i].visible)
            count += count_instances(document, json) *
                     fmax((double)json_array_size(property(mesh, "primitives")), 1);
    }
    return count;
}

bool meshes_create(Meshes *meshes, const Node *nodes, Textures *textures, rt_error *error) {
    Document *document = textures->document;
    *meshes = (Meshes){.document = document, .nodes = nodes, .textures = textures};
    if (!check_object_count(count_objects(document, nodes), error))
        return false;
    for (size_t i = 0; i < document->scene->meshes.count; i++)
        meshes->triangle_count += document->scene->meshes.items[i].triangle_count;
    meshes->shared_runs = ALLOCATE(PrimitiveRun, document_count(document, "meshes"), error);
    meshes->materials = ALLOCATE(MaterialEntry, document_count(document, "materials") + 1, error);
    meshes->by_geometry = json_object();
    return meshes->shared_runs && meshes->materials && (meshes->by_geometry || fail_memory(error));
}

void meshes_free(Meshes *meshes) {
    free(meshes->primitives.items);
    free(meshes->shared_runs);
    free(meshes->materials);
    json_decref(meshes->by_geometry);
}

// ---- Primitives

static bool warn(const Meshes *meshes, const Primitive *primitive, const char *what,
                 const char *why, rt_error *error) {
    return document_warn(meshes->document, error, "meshes[%zu].primitives[%zu] %s %s",
                         primitive->mesh_index, primitive->item.index, what, why);
}

static bool count_corners(const Document *document, const json_t *json, size_t *corners,
                          rt_error *error) {
    const json_t *accessors = document_list(document, "accessors");
    Item counted = {0};
    if (!property_item(property(json, "attributes"), "POSITION", accessors, &counted, error) ||
        !property_item(json, "indices", accessors, &counted, error))
        return false;
    return (property_require(counted.json, "count", error) &&
            property_size(counted.json, "count", corners, error)) ||
           fail_within(error, "accessors[%zu]", counted.index);
}

static bool assign_material(Meshes *meshes, Primitive *primitive, rt_error *error) {
    const json_t *list = document_list(meshes->document, "materials");
    Item item = {NULL, json_array_size(list)};
    if (!property_item(primitive->item.json, "material", list, &item, error))
        return false;
    MaterialEntry *entry = &meshes->materials[item.index];
    if (!entry->added && !material_add(meshes->textures, item, &entry->material, error))
        return false;
    entry->added = true;
    primitive->material = &entry->material;

    const UvSets *sets = &entry->material.uv_sets;
    for (uint32_t set = 0; set < sets->count; set++) {
        const AttributeName name = attribute_name("TEXCOORD", sets->sources[set]);
        if (!property(property(primitive->item.json, "attributes"), name.text) &&
            !warn(meshes, primitive, "has a texture but no", name.text, error))
            return false;
    }
    return true;
}

// A mesh fixes its materials, so files repeat one shape in many meshes. Those become instances.
static bool assign_mesh(Meshes *meshes, Primitive *primitive, size_t triangles, rt_error *error) {
    rt_scene *scene = meshes->document->scene;
    primitive->in_scene = (uint32_t)scene->meshes.count;
    if (!primitive->skin.json && !primitive->morph_weights) {
        GeometryKey key;
        if (!geometry_key(primitive, &key, error))
            return false;
        const json_t *earlier = json_object_getn(meshes->by_geometry, (char *)&key, sizeof key);
        if (earlier) {
            primitive->in_scene = (uint32_t)json_integer_value(earlier);
            primitive->repeat = true;
            return true;
        }
        if (json_object_setn_new_nocheck(meshes->by_geometry, (char *)&key, sizeof key,
                                         json_integer(primitive->in_scene)) != 0)
            return fail_memory(error);
    }
    meshes->triangle_count += triangles;
    if (meshes->triangle_count > MAX_TRIANGLES)
        return fail(error, RT_ERROR_INPUT, "the scene has more than %d triangles", MAX_TRIANGLES);
    return array_push(&scene->meshes, error) != NULL;
}

static bool list_primitive(Meshes *meshes, Primitive primitive, rt_error *error) {
    const json_t *json = primitive.item.json, *attributes = NULL;
    size_t corners = 0;
    if (!property_require(json, "attributes", error) ||
        !property_object(json, "attributes", &attributes, error) ||
        !property_size(json, "mode", &primitive.mode, error))
        return false;
    if (primitive.mode > MODE_TRIANGLE_FAN)
        return fail(error, RT_ERROR_INPUT, "\"mode\" is %zu, which is unknown", primitive.mode);
    if (primitive.mode < MODE_TRIANGLES)
        return warn(meshes, &primitive, "is skipped:", "points and lines have no surface", error);
    if (!property(attributes, "POSITION"))
        return warn(meshes, &primitive, "is skipped:", "it has no POSITION", error);
    if (!count_corners(meshes->document, json, &corners, error))
        return false;
    if (corners < 3)
        return warn(meshes, &primitive, "is skipped:", "it has no triangles", error);
    if (primitive.mode == MODE_TRIANGLES && corners % 3 != 0 &&
        !warn(meshes, &primitive, "ends with", "an incomplete triangle", error))
        return false;

    if (!property(attributes, "JOINTS_0"))
        primitive.skin = (Item){0};
    return assign_material(meshes, &primitive, error) &&
           assign_mesh(meshes, &primitive, triangles_in(primitive.mode, corners), error) &&
           array_append(&meshes->primitives, primitive, error);
}

static bool read_morph_weights(const json_t *owner, Primitive *pose, rt_error *error) {
    if (!property_array(owner, "weights", &pose->morph_weights, error))
        return false;
    for (size_t i = 0; i < json_array_size(pose->morph_weights); i++)
        if (!json_is_number(json_array_get(pose->morph_weights, i)))
            return fail(error, RT_ERROR_INPUT, "\"weights\" must be numeric");
    return true;
}

static bool list_mesh(Meshes *meshes, const Node *node, Item mesh, PrimitiveRun *run,
                      rt_error *error) {
    const Document *document = meshes->document;
    const json_t *list = NULL;
    Primitive pose = {.mesh_index = mesh.index, .mode = MODE_TRIANGLES};
    if (!property_require(mesh.json, "primitives", error) ||
        !property_array(mesh.json, "primitives", &list, error) ||
        !read_morph_weights(mesh.json, &pose, error))
        return fail_within(error, "meshes[%zu]", mesh.index);
    if (!read_morph_weights(node->item.json, &pose, error) ||
        !property_item(node->item.json, "skin", document_list(document, "skins"), &pose.skin,
                       error))
        return false;
    if (pose.skin.json &&
        !skin_frame(document, meshes->nodes, node, pose.skin, &pose.skin_frame, error))
        return false;

    const size_t begin = meshes->primitives.count;
    for (size_t i = 0; i < json_array_size(list); i++) {
        pose.item = (Item){json_array_get(list, i), i};
        if (!list_primitive(meshes, pose, error))
            return fail_within(error, "meshes[%zu].primitives[%zu]", mesh.index, i);
    }
    *run = (PrimitiveRun){begin, meshes->primitives.count, .listed = true};
    return true;
}

// ---- Objects

static bool add_objects(const Meshes *meshes, const Node *node, PrimitiveRun run,
                        const Affine *instance, rt_error *error) {
    for (size_t i = run.begin; i < run.end; i++) {
        const Primitive *primitive = &meshes->primitives.items[i];
        const Affine *frame = primitive->skin.json ? &primitive->skin_frame : &node->world;
        const SceneObject object = {.kind = OBJECT_MESH,
                                    .material = primitive->material->in_scene,
                                    .mesh = primitive->in_scene,
                                    .transform = affine_compose(frame, instance)};
        if (!scene_add_object(meshes->document->scene, &object, error))
            return false;
    }
    return true;
}

typedef struct {
    float *parts[PART_COUNT]; // Each may be NULL.
    size_t count;
} Instances;

static bool read_instances(Document *document, const json_t *attributes, Instances *instances,
                           rt_error *error) {
    instances->count = 1;
    size_t known_count = 0;
    for (int part = 0; part < PART_COUNT; part++) {
        Accessor accessor;
        if (!property(attributes, part_names[part]))
            continue;
        if (!accessor_open(document, attributes, part_names[part], NULL, known_count, &accessor,
                           error))
            return false;
        instances->count = known_count = accessor.elements.count;
        if (known_count == 0)
            return true;
        instances->parts[part] = accessor_floats(&accessor, (Selection){known_count, NULL},
                                                 part_widths[part], NULL, error);
        if (!instances->parts[part])
            return false;
    }
    return true;
}

static Affine instance_transform(const Instances *instances, size_t index) {
    double parts[PART_COUNT][4] = {[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}};
    for (int part = 0; part < PART_COUNT; part++)
        for (uint32_t i = 0; instances->parts[part] && i < part_widths[part]; i++)
            parts[part][i] = instances->parts[part][index * part_widths[part] + i];
    return node_transform(parts[TRANSLATION], parts[ROTATION], parts[SCALE]);
}

static bool add_instances(const Meshes *meshes, const Node *node, PrimitiveRun run,
                          rt_error *error) {
    Instances instances = {0};
    bool added =
        read_instances(meshes->document, instance_attributes(node->item.json), &instances, error);
    for (size_t i = 0; added && i < instances.count; i++) {
        const Affine instance = instance_transform(&instances, i);
        added = add_objects(meshes, node, run, &instance, error);
    }
    for (int part = 0; part < PART_COUNT; part++)
        free(instances.parts[part]);
    return added;
}

bool meshes_place(Meshes *meshes, const Node *node, rt_error *error) {
    const json_t *json = node->item.json;
    Item mesh = {0};
    if (!property_item(json, "mesh", document_list(meshes->document, "meshes"), &mesh, error))
        return false;
    if (!mesh.json)
        return true;
    PrimitiveRun own = {0};
    const bool posed = property(json, "skin") || property(json, "weights");
    PrimitiveRun *run = posed ? &own : &meshes->shared_runs[mesh.index];
    return (run->listed || list_mesh(meshes, node, mesh, run, error)) &&
           add_instances(meshes, node, *run, error);
}
