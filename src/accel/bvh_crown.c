#include "accel/bvh_crown.h"

#include "base/memory.h"

// This runs on one thread, so both the crown and the searches in it are limited.
enum { MIN_TWIGS = 64, MAX_TWIGS = 4096, LEAVES_PER_TWIG = 32, PASSES = 2, VISITS_PER_TWIG = 400 };

// A node of the crown. One without children stands for a whole subtree.
typedef struct Twig {
    Bounds bounds;
    float area;
    uint32_t height, node;
    struct Twig *parent, *children[2];
} Twig;

typedef struct {
    Twig *twigs; // Roughly from large to small.
    Twig *root;
    size_t count, capacity, visits;
} Crown;

// The search for a new sibling for `twig`. A cost is the area that the tree would gain.
typedef struct {
    const Twig *twig;
    Twig *best;
    float best_cost;
    size_t visits;
} Search;

static Twig *add_twig(Crown *crown, const BinaryTree *tree, uint32_t node, Twig *parent) {
    Twig *twig = &crown->twigs[crown->count++];
    *twig = (Twig){.bounds = binary_bounds(&tree->nodes[node]), .node = node, .parent = parent};
    twig->area = bounds_half_area(twig->bounds);
    twig->height = binary_fork(tree, node).height;
    return twig;
}

// Opens the twigs of at least `least_area`, and gives the largest area of the rest.
static float open_twigs(Crown *crown, const BinaryTree *tree, float least_area) {
    float largest = 0;
    for (size_t i = 0; i < crown->count; i++) {
        Twig *twig = &crown->twigs[i];
        if (twig->children[0] || twig->height == 0)
            continue;
        if (twig->area < least_area) {
            largest = max(largest, twig->area);
            continue;
        }
        if (crown->count + 2 > crown->capacity)
            return 0;
        twig->children[0] = add_twig(crown, tree, tree->nodes[twig->node].first, twig);
        twig->children[1] = add_twig(crown, tree, tree->nodes[twig->node].second, twig);
    }
    return largest;
}

static void refit_upwards(Twig *twig) {
    for (; twig; twig = twig->parent) {
        twig->bounds = bounds_union(twig->children[0]->bounds, twig->children[1]->bounds);
        twig->area = bounds_half_area(twig->bounds);
        twig->height = 1 + max(twig->children[0]->height, twig->children[1]->height);
    }
}

static void replace(Crown *crown, const Twig *old, Twig *twig) {
    Twig *parent = twig->parent = old->parent;
    *(parent ? &parent->children[parent->children[1] == old] : &crown->root) = twig;
}

static float joint_area(const Twig *a, const Twig *b) {
    return bounds_half_area(bounds_union(a->bounds, b->bounds));
}

static float cost_beside(const Twig *twig, const Twig *sibling) {
    float cost = joint_area(twig, sibling);
    for (const Twig *above = sibling->parent; above; above = above->parent)
        cost += joint_area(twig, above) - above->area;
    return cost;
}

// `growth` is the area that the ancestors of `candidate` would gain.
static void search_from(Search *search, Twig *candidate, uint32_t depth, float growth) {
    const Twig *twig = search->twig;
    const float cost = growth + joint_area(twig, candidate);
    search->visits++;
    if (cost < search->best_cost &&
        depth + max(twig->height, candidate->height) < BINARY_MAX_HEIGHT) {
        search->best = candidate;
        search->best_cost = cost;
    }
    growth = cost - candidate->area;
    if (!candidate->children[0] || growth + twig->area >= search->best_cost)
        return;
    search_from(search, candidate->children[0], depth + 1, growth);
    search_from(search, candidate->children[1], depth + 1, growth);
}

static void reinsert(Crown *crown, Twig *twig) {
    Twig *parent = twig->parent;
    const int other_side = parent->children[0] == twig;
    Twig *sibling = parent->children[other_side];
    replace(crown, parent, sibling);
    refit_upwards(sibling->parent);

    // Moves that gain next to nothing would only unbalance the tree.
    Search search = {twig, sibling, .best_cost = 0.999f * cost_beside(twig, sibling)};
    search_from(&search, crown->root, 0, 0.0f);
    crown->visits += search.visits;

    replace(crown, search.best, parent);
    parent->children[other_side] = search.best;
    search.best->parent = parent;
    refit_upwards(parent);
}

static uint32_t write_back(const BinaryTree *tree, const Twig *twig) {
    if (twig->children[0])
        binary_join(tree, twig->node, write_back(tree, twig->children[0]),
                    write_back(tree, twig->children[1]));
    return twig->node;
}

bool crown_improve(BinaryTree *tree, rt_error *error) {
    Crown crown = {.capacity =
                       min(MIN_TWIGS + tree->leaf_count / LEAVES_PER_TWIG, (uint32_t)MAX_TWIGS)};
    crown.twigs = ALLOCATE(Twig, crown.capacity, error);
    if (!crown.twigs)
        return false;
    crown.root = add_twig(&crown, tree, tree->root, NULL);
    for (float largest = crown.root->area; largest > 0;)
        largest = open_twigs(&crown, tree, largest / 2);

    for (size_t i = 0; i < PASSES * crown.count; i++) {
        Twig *twig = &crown.twigs[i % crown.count];
        if (twig->parent && crown.visits < VISITS_PER_TWIG * crown.count)
            reinsert(&crown, twig);
    }
    tree->root = write_back(tree, crown.root);
    free(crown.twigs);
    return true;
}
