#include "accel/bvh_collapse.h"

#define PRIMITIVE_COST 0.3f // Testing a node costs 1.

// A fork's plan has three bits for each number of slots from 2 to 8: how many of them its first
// child gets, or 0 if the fork is better kept whole in one. The other bits are these.
enum { SHARE_BITS = 3, SHARE_MASK = 7, PLAN_IS_NODE = 1 << 21, PLAN_HEIGHT_SHIFT = 22 };

static uint32_t share_shift(uint32_t slots) {
    return SHARE_BITS * (slots - 2);
}

// Never 0, so that where boxes have no area the fewest nodes win.
static float weight_of(Bounds bounds) {
    return bounds_half_area(bounds) + 0x1p-120f;
}

// A cost with a share in its lowest bits. Positive floats order as their bits do, so one integer
// minimum finds both the lowest cost and the share that gives it.
static uint32_t option(float cost, uint32_t share) {
    return (bits_of_float(cost) & ~(uint32_t)SHARE_MASK) | share;
}

static inline uint32_t best_sharing(const Summary *first, const Summary *second, uint32_t slots) {
    uint32_t best = UINT32_MAX;
    for (uint32_t share = 1; share < slots; share++)
        best = min(best, option(first->cost[share] + second->cost[slots - share], share));
    return best;
}

void collapse_plan_leaf(const BinaryNode *leaf, Summary *summary) {
    summary->bounds = binary_bounds(leaf);
    summary->height = 0;
    const float cost = PRIMITIVE_COST * weight_of(summary->bounds);
    for (uint32_t slots = 0; slots < BVH_WIDTH; slots++)
        summary->cost[slots] = cost;
}

void collapse_plan_fork(const BinaryTree *tree, Subtree subtree, uint32_t middle,
                        const Summary *first, const Summary *second, Summary *summary) {
    summary->bounds = bounds_union(first->bounds, second->bounds);
    summary->height = 1 + max(first->height, second->height);

    const uint32_t size = subtree_size(subtree);
    const uint32_t as_node = best_sharing(first, second, BVH_WIDTH);
    const float weight = weight_of(summary->bounds);
    const float node_cost = weight + float_from_bits(as_node);
    const float leaf_cost =
        size <= BVH_LEAF_SIZE ? PRIMITIVE_COST * weight * (float)size : INFINITY;
    summary->cost[1] = min(node_cost, leaf_cost);

    uint32_t plan = summary->height << PLAN_HEIGHT_SHIFT |
                    (node_cost < leaf_cost ? PLAN_IS_NODE : 0) |
                    (as_node & SHARE_MASK) << share_shift(BVH_WIDTH);
#pragma GCC unroll 8
    for (uint32_t slots = 2; slots < BVH_WIDTH; slots++) {
        const uint32_t best = min(option(summary->cost[1], 0), best_sharing(first, second, slots));
        summary->cost[slots] = float_from_bits(best);
        plan |= (best & SHARE_MASK) << share_shift(slots);
    }
    tree->forks[subtree.fork] = binary_node(summary->bounds, middle);
    tree->forks[subtree.fork].plan = plan;
}

// Lays `subtree` out over at most `slots` slots: by its plan, or else `evenly`.
static void fill_slots(const BinaryTree *tree, Subtree subtree, uint32_t slots, bool evenly,
                       Children *children) {
    const BinaryNode *root = subtree_root(tree, subtree);
    uint32_t share = 0;
    if (slots > 1 && subtree_size(subtree) > 1)
        share = evenly ? slots / 2 : root->plan >> share_shift(slots) & SHARE_MASK;
    if (share == 0) {
        children->subtrees[children->count] = subtree;
        children->is_node[children->count++] = root->plan & PLAN_IS_NODE;
        return;
    }
    fill_slots(tree, subtree_first(subtree, root->link), share, evenly, children);
    fill_slots(tree, subtree_second(subtree, root->link), slots - share, evenly, children);
}

void collapse_children(const BinaryTree *tree, Subtree subtree, uint32_t depth,
                       Children *children) {
    // A plan may take in just one binary level, which must not leave too many for the nodes below.
    const uint32_t height = subtree_root(tree, subtree)->plan >> PLAN_HEIGHT_SHIFT;
    const bool evenly = height > 1 + BINARY_LEVELS_PER_NODE * (BVH_MAX_DEPTH - 1 - depth);
    children->count = 0;
    fill_slots(tree, subtree, BVH_WIDTH, evenly, children);
}
