#include "accel/bvh.h"

#include "accel/bvh_collapse.h"
#include "accel/bvh_crown.h"
#include "accel/bvh_leaves.h"
#include "accel/bvh_wide.h"

bool bvh_build(const Bounds *boxes, uint32_t count, const BvhTriangles *triangles, uint32_t threads,
               Bvh *bvh, rt_error *error) {
    *bvh = (Bvh){0};
    BinaryTree tree = {0};
    const bool ok = leaves_make(boxes, count, triangles, threads, &tree, error) &&
                    binary_tree_build(&tree, threads, error) && crown_improve(&tree, error) &&
                    collapse_plan(&tree, threads, error) &&
                    wide_tree_write(&tree, threads, bvh, error);
    free(tree.nodes);
    free(tree.forks);
    if (!ok)
        bvh_free(bvh);
    return ok;
}

void bvh_free(Bvh *bvh) {
    free(bvh->nodes);
    free(bvh->order);
    *bvh = (Bvh){0};
}
