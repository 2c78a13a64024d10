#include "import/gltf/node.h"

#include "base/limits.h"

// In double precision, since an error in a parent's rotation grows with its children's distance.
Affine node_transform(const double translation[3], const double rotation[4],
                      const double scale[3]) {
    const Point axis = point_load(rotation);
    const double w = rotation[3], norm = point_dot(axis, axis) + w * w;
    Point columns[3] = {0};
    for (int i = 0; i < 3; i++) {
        columns[i].v[i] = scale[i];
        const Point turn = point_scale(point_cross(axis, columns[i]), norm > 1e-30 ? 2 / norm : 0);
        columns[i] =
            point_add(columns[i], point_add(point_scale(turn, w), point_cross(axis, turn)));
    }
    return affine_from_axes(columns[0], columns[1], columns[2], point_load(translation));
}

Affine node_matrix(const double matrix[16]) {
    Affine transform;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            transform.m[row][column] = matrix[4 * column + row];
    return transform;
}

// Leaves the local transform in `world`.
static bool read_node(Node *node, rt_error *error) {
    const json_t *json = node->item.json;
    double translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1}, matrix[16];
    if (!json_is_object(json))
        return fail(error, RT_ERROR_INPUT, "it must be an object");
    if (!property_doubles(json, "translation", translation, 3, error) ||
        !property_doubles(json, "rotation", rotation, 4, error) ||
        !property_doubles(json, "scale", scale, 3, error) ||
        !property_doubles(json, "matrix", matrix, 16, error) ||
        !property_bool(property_extension(json, "KHR_node_visibility"), "visible", &node->visible,
                       error))
        return false;
    node->world = property(json, "matrix") ? node_matrix(matrix)
                                           : node_transform(translation, rotation, scale);
    return true;
}

static bool adopt_children(const json_t *list, Node *nodes, Item parent, rt_error *error) {
    const json_t *children = NULL;
    if (!property_array(parent.json, "children", &children, error))
        return false;
    for (size_t i = 0; i < json_array_size(children); i++) {
        Item child;
        if (!item_at(list, json_array_get(children, i), "children", &child, error))
            return false;
        if (nodes[child.index].parent != NONE)
            return fail(error, RT_ERROR_INPUT, "nodes[%zu] is already a child of nodes[%u]",
                        child.index, nodes[child.index].parent);
        nodes[child.index].parent = (uint32_t)parent.index;
    }
    return true;
}

// Gives `node` what it inherits. The climb from `start` has taken `steps` to reach it.
static bool inherit(Node *nodes, Node *node, const Node *start, uint32_t steps, rt_error *error) {
    if (node->depth > 0)
        return true;
    if (node->parent == NONE) {
        node->depth = 1;
        return true;
    }
    Node *parent = &nodes[node->parent];
    if (parent == start || parent == node)
        return fail(error, RT_ERROR_INPUT, "nodes[%u] is its own ancestor: the nodes form a cycle",
                    node->parent);
    if (steps < MAX_NESTING && !inherit(nodes, parent, start, steps + 1, error))
        return false;
    if (steps >= MAX_NESTING || parent->depth >= MAX_NESTING)
        return fail(error, RT_ERROR_INPUT, "nodes[%zu] is nested more than %d deep, or in a cycle",
                    start->item.index, MAX_NESTING);
    node->depth = parent->depth + 1;
    node->world = affine_compose(&parent->world, &node->world);
    node->visible &= parent->visible;
    node->in_scene |= parent->in_scene;
    return true;
}

static bool mark_roots(const json_t *list, const json_t *scene, Node *nodes, rt_error *error) {
    const json_t *roots = NULL;
    if (!property_array(scene, "nodes", &roots, error))
        return false;
    for (size_t i = 0; i < json_array_size(roots); i++) {
        Item root;
        if (!item_at(list, json_array_get(roots, i), "nodes", &root, error))
            return false;
        nodes[root.index].in_scene = true;
    }
    return true;
}

static bool fill_nodes(const Document *document, Node *nodes, rt_error *error) {
    const json_t *list = NULL, *scenes = NULL;
    if (!property_array(document->root, "nodes", &list, error) ||
        !property_array(document->root, "scenes", &scenes, error))
        return false;
    Item scene = {json_array_get(scenes, 0), 0};
    if (!property_item(document->root, "scene", scenes, &scene, error))
        return false;

    const size_t count = json_array_size(list);
    for (size_t i = 0; i < count; i++)
        nodes[i] = (Node){.item = {json_array_get(list, i), i},
                          .parent = NONE,
                          .visible = true,
                          .in_scene = !scene.json}; // Without scenes, there is only all to show.
    if (!mark_roots(list, scene.json, nodes, error))
        return fail_within(error, "scenes[%zu]", scene.index);
    for (size_t i = 0; i < count; i++)
        if (!read_node(&nodes[i], error) || !adopt_children(list, nodes, nodes[i].item, error))
            return fail_within(error, "nodes[%zu]", i);
    for (size_t i = 0; i < count; i++)
        if (!inherit(nodes, &nodes[i], &nodes[i], 0, error))
            return false;
    return true;
}

Node *nodes_read(const Document *document, rt_error *error) {
    Node *nodes = ALLOCATE(Node, document_count(document, "nodes"), error);
    if (nodes && fill_nodes(document, nodes, error))
        return nodes;
    free(nodes);
    return NULL;
}
