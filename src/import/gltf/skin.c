#include "import/gltf/skin.h"

#include <math.h>

#include "base/limits.h"
#include "import/gltf/accessor.h"

typedef struct {
    Affine *matrices; // From the mesh as it was bound to the frame.
    size_t count;
} Joints;

static const Node *joint_node(const Document *document, const Node *nodes, Item skin, size_t index,
                              rt_error *error) {
    const json_t *reference = json_array_get(property(skin.json, "joints"), index);
    Item joint;
    if (!reference) {
        error_set(error, RT_ERROR_INPUT, "there are no \"joints\"");
        return NULL;
    }
    const bool found =
        item_at(document_list(document, "nodes"), reference, "joints", &joint, error);
    return found ? &nodes[joint.index] : NULL;
}

bool skin_frame(const Document *document, const Node *nodes, const Node *node, Item skin,
                Affine *frame, rt_error *error) {
    const Node *first = joint_node(document, nodes, skin, 0, error);
    if (!first)
        return fail_within(error, "skins[%zu]", skin.index);
    *frame = affine_translation(affine_column(&first->world, 3));
    frame->m[0][0] = affine_determinant(&node->world) < 0 ? -1 : 1;
    return true;
}

static bool read_inverse_binds(Document *document, Item skin, Joints joints, rt_error *error) {
    const char *key = "inverseBindMatrices";
    for (size_t joint = 0; joint < joints.count; joint++)
        joints.matrices[joint] = affine_identity();
    if (!property(skin.json, key))
        return true;
    Accessor accessor;
    if (!accessor_open(document, skin.json, key, NULL, 0, &accessor, error))
        return false;
    if (accessor.elements.count < joints.count)
        return fail(error, RT_ERROR_INPUT, "there are more joints than \"%s\"", key);
    float *numbers = accessor_floats(&accessor, (Selection){joints.count, NULL}, 16, NULL, error);
    if (!numbers)
        return false;
    for (size_t joint = 0; joint < joints.count; joint++) {
        double matrix[16];
        for (size_t i = 0; i < 16; i++)
            matrix[i] = numbers[16 * joint + i];
        joints.matrices[joint] = node_matrix(matrix);
    }
    free(numbers);
    return true;
}

static bool read_joints(Document *document, const Node *nodes, Item skin, const Affine *frame,
                        Joints joints, rt_error *error) {
    if (!read_inverse_binds(document, skin, joints, error))
        return false;
    const Affine unmirror = affine_scaling((Point){{frame->m[0][0], 1, 1}});
    const Affine unshift = affine_translation(point_scale(affine_column(frame, 3), -1));
    const Affine to_frame = affine_compose(&unmirror, &unshift);
    for (size_t i = 0; i < joints.count; i++) {
        const Node *node = joint_node(document, nodes, skin, i, error);
        if (!node)
            return false;
        const Affine placed = affine_compose(&to_frame, &node->world);
        joints.matrices[i] = affine_compose(&placed, &joints.matrices[i]);
    }
    return true;
}

static void add_scaled(Affine *sum, const Affine *term, double weight) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            sum->m[row][column] += weight * term->m[row][column];
}

// Weights are made to sum to 1. A vertex that has none follows the first joint.
static bool blend(Joints joints, const Influences *sets, size_t set_count, size_t vertex,
                  Affine *result, rt_error *error) {
    Affine sum = {0};
    double total = 0;
    for (size_t set = 0; set < set_count; set++)
        for (size_t i = 4 * vertex; i < 4 * vertex + 4; i++) {
            const float joint = sets[set].joints[i], weight = sets[set].weights[i];
            if (weight <= 0)
                continue;
            if (joint < 0 || (size_t)joint >= joints.count)
                return fail(error, RT_ERROR_INPUT, "a vertex refers to joint %.0f of %zu", joint,
                            joints.count);
            add_scaled(&sum, &joints.matrices[(size_t)joint], weight);
            total += weight;
        }
    *result = (Affine){0};
    add_scaled(result, total > 0 ? &sum : joints.matrices, total > 0 ? 1 / total : 1);
    return true;
}

static Point load(const float *values) {
    return (Point){{values[0], values[1], values[2]}};
}

static void store(Point point, float *values) {
    for (int i = 0; i < 3; i++)
        values[i] = (float)point.v[i];
}

static void store_direction(Point direction, float *values) {
    const double length = point_length(direction);
    store(isnormal(length) ? point_scale(direction, 1 / length) : (Point){0}, values);
}

static bool move_vertex(const Affine *matrix, size_t vertex, SceneMesh *mesh, rt_error *error) {
    const Point position = affine_point(matrix, load(&mesh->positions[3 * vertex]));
    if (!(point_length(position) <= MAX_COORDINATE))
        return fail(error, RT_ERROR_INPUT, "a vertex is moved beyond %g", MAX_COORDINATE);
    store(position, &mesh->positions[3 * vertex]);
    if (!mesh->normals)
        return true;

    // The cofactors are the inverse transpose times the determinant.
    const Point x = affine_column(matrix, 0), y = affine_column(matrix, 1),
                z = affine_column(matrix, 2);
    const Affine cofactors =
        affine_from_axes(point_cross(y, z), point_cross(z, x), point_cross(x, y), (Point){0});
    const float sign = affine_determinant(matrix) < 0 ? -1 : 1;
    float *normal = &mesh->normals[3 * vertex];
    store_direction(point_scale(affine_vector(&cofactors, load(normal)), sign), normal);
    if (mesh->tangents) {
        float *tangent = &mesh->tangents[4 * vertex];
        store_direction(affine_vector(matrix, load(tangent)), tangent);
        tangent[3] *= sign;
    }
    return true;
}

bool skin_pose(Document *document, const Node *nodes, Item skin, const Affine *frame,
               const Influences *sets, size_t set_count, SceneMesh *mesh, rt_error *error) {
    Joints joints = {.count = json_array_size(property(skin.json, "joints"))};
    joints.matrices = ALLOCATE(Affine, joints.count, error);
    bool posed = joints.matrices && read_joints(document, nodes, skin, frame, joints, error);
    for (size_t vertex = 0; posed && vertex < mesh->vertex_count; vertex++) {
        Affine matrix;
        posed = blend(joints, sets, set_count, vertex, &matrix, error) &&
                move_vertex(&matrix, vertex, mesh, error);
    }
    free(joints.matrices);
    return posed || fail_within(error, "skins[%zu]", skin.index);
}
