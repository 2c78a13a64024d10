// The binary tree from which the wide one is made. It goes all the way down to single boxes.
#pragma once

#include "accel/bounds.h"
#include "base/error.h"
#include "kernel/nodes.h"

// A wide node can always take in three binary levels.
enum { BINARY_LEVELS_PER_NODE = 3, BINARY_MAX_HEIGHT = BINARY_LEVELS_PER_NODE * BVH_MAX_DEPTH };

typedef struct {
    packed_vec3 low;
    uint32_t link; // A leaf's box index, or the first leaf of a fork's second child.
    packed_vec3 high;
    uint32_t plan; // How a fork is best made wide; see bvh_collapse.c.
} BinaryNode;

// A subtree is a range of leaves, and needs no pointers: the fork of a first child is stored at
// the position of its last leaf, and any other fork at that of its first (Karras 2012).
typedef struct {
    BinaryNode *leaves, *forks;
    uint32_t leaf_count;
    float scale; // The power of two by which its coordinates were multiplied.
} BinaryTree;

typedef struct {
    uint32_t begin, end; // Its leaves.
    uint32_t fork;       // Means nothing if there is only one.
} Subtree;

static inline Bounds binary_bounds(const BinaryNode *node) {
    return (Bounds){unpack(node->low), unpack(node->high)};
}

static inline BinaryNode binary_node(Bounds bounds, uint32_t link) {
    return (BinaryNode){.low = pack(bounds.low), .link = link, .high = pack(bounds.high)};
}

static inline uint32_t subtree_size(Subtree subtree) {
    return subtree.end - subtree.begin;
}

static inline Subtree subtree_first(Subtree parent, uint32_t middle) {
    return (Subtree){parent.begin, middle, middle - 1};
}

static inline Subtree subtree_second(Subtree parent, uint32_t middle) {
    return (Subtree){middle, parent.end, middle};
}

static inline const BinaryNode *subtree_root(const BinaryTree *tree, Subtree subtree) {
    return subtree_size(subtree) == 1 ? &tree->leaves[subtree.begin] : &tree->forks[subtree.fork];
}

// The most leaves that one thread deals with alone. It must not depend on the number of threads.
static inline uint32_t binary_job_size(const BinaryTree *tree) {
    return max(tree->leaf_count / 128, 4096u);
}

// Reorders the leaves and fills in the forks, for which there must be as much room.
bool binary_tree_build(const BinaryTree *tree, uint32_t threads, rt_error *error);
