#include "accel/bvh.h"

#include "accel/bvh_wide.h"
#include "base/memory.h"

// The power of two that brings the largest coordinate near 2^40. Areas and their sums then neither
// overflow nor vanish, and a scene gets the same tree in any unit.
static float working_scale(const Bounds *boxes, uint32_t count) {
    vec3 largest = splat(0x1p-80f);
    for (uint32_t i = 0; i < count; i++)
        largest = max(largest, max(abs(boxes[i].low), abs(boxes[i].high)));
    return ldexpf(1.0f, 40 - ilogbf(max_component(largest)));
}

bool bvh_build(const Bounds *boxes, uint32_t count, uint32_t threads, Bvh *bvh, rt_error *error) {
    *bvh = (Bvh){0};
    BinaryNode *nodes = ALLOCATE(BinaryNode, 2 * (size_t)count, error);
    if (!nodes)
        return false;
    const BinaryTree tree = {nodes, nodes + count, count};
    const float scale = working_scale(boxes, count);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = binary_node((Bounds){boxes[i].low * scale, boxes[i].high * scale}, i);
    const bool ok = binary_tree_build(&tree, threads, error) &&
                    wide_tree_write(&tree, 1.0f / scale, threads, bvh, error);
    free(nodes);
    if (!ok)
        bvh_free(bvh);
    return ok;
}

void bvh_free(Bvh *bvh) {
    free(bvh->nodes);
    free(bvh->order);
    *bvh = (Bvh){0};
}
