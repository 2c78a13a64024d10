// Choosing which binary forks become wide nodes and which become leaves, at the least total cost
// by the surface area heuristic (Ylitie, Karras and Laine 2017, section 3.1).
#pragma once

#include "accel/bvh_binary.h"

enum { BVH_WIDTH = 8 };

// What a parent needs to know of a finished subtree.
typedef struct {
    Bounds bounds;
    float cost[BVH_WIDTH]; // By the number of slots, from 1 to 7, that it may fill.
    uint32_t height;
} Summary;

// What goes into the slots of one wide node, in no particular order.
typedef struct {
    Subtree subtrees[BVH_WIDTH];
    bool is_node[BVH_WIDTH];
    uint32_t count;
} Children;

void collapse_plan_leaf(const BinaryNode *leaf, Summary *summary);

// Writes the fork of `subtree`, whose children meet at `middle`.
void collapse_plan_fork(const BinaryTree *tree, Subtree subtree, uint32_t middle,
                        const Summary *first, const Summary *second, Summary *summary);

// The children of the node for `subtree`, which has `depth` nodes above it.
void collapse_children(const BinaryTree *tree, Subtree subtree, uint32_t depth, Children *children);
