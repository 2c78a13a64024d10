// Large subtrees are divided a level at a time, with all threads sharing their leaves in chunks.
// Each small one is then a job for one thread. Neither step depends on who does what.
#include "accel/bvh_binary.h"

#include "accel/bvh_bins.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { CHUNK_SIZE = 4096 };

// The leaves of a subtree that is yet to be built.
typedef struct {
    uint32_t begin, count;
    uint32_t depth;
} Span;

// A subtree near the root.
typedef struct {
    Span span;
    uint32_t node;
    size_t first_child; // The second follows it. 0 if the branch is one thread's job.
    Bounds centers;
    Binning binning;
    Split split;
} Branch;

// Some of the leaves of a branch that is being divided.
typedef struct {
    size_t branch;
    uint32_t begin, count;
    Bins bins;
    uint32_t targets[2], counts[2]; // Where its leaves go, for each child.
    Bounds centers[2];
} Chunk;

typedef struct {
    const BinaryTree *tree;
    ARRAY(Branch) branches; // Parents come before their children.
    ARRAY(Chunk) chunks;    // Of the current level.
} Builder;

void binary_join(const BinaryTree *tree, uint32_t node, uint32_t first, uint32_t second) {
    const Bounds bounds =
        bounds_union(binary_bounds(&tree->nodes[first]), binary_bounds(&tree->nodes[second]));
    tree->nodes[node] = binary_node(bounds, first, second);
    const Fork a = binary_fork(tree, first);
    const Fork b = binary_fork(tree, second);
    const uint8_t height = (uint8_t)(1 + uint_max(a.height, b.height));
    tree->forks[node - tree->leaf_count] = (Fork){.size = a.size + b.size, .height = height};
}

static Span first_part(Span span, uint32_t first_count) {
    return (Span){span.begin, first_count, span.depth + 1};
}

static Span second_part(Span span, uint32_t first_count) {
    return (Span){span.begin + first_count, span.count - first_count, span.depth + 1};
}

// Each gap between two leaves belongs to one fork, so threads need not agree on indices.
static uint32_t fork_before(const BinaryTree *tree, Span second) {
    return tree->leaf_count + second.begin;
}

// Whether halving from the next level on would still reach single leaves within the height limit.
static bool may_split_freely(Span span) {
    return span.count <= UINT64_C(1) << (BINARY_MAX_HEIGHT - 1 - span.depth);
}

static int compare_along(const void *a, const void *b, void *axis) {
    const vec3 offset = bounds_center(binary_bounds(a)) - bounds_center(binary_bounds(b));
    return (offset[*(int *)axis] > 0.0f) - (offset[*(int *)axis] < 0.0f);
}

// Puts first the leaf that is best left alone. Binning three would take far longer.
static void single_out(BinaryNode leaves[3]) {
    float costs[3];
    for (int i = 0; i < 3; i++) {
        const Bounds pair =
            bounds_union(binary_bounds(&leaves[(i + 1) % 3]), binary_bounds(&leaves[(i + 2) % 3]));
        costs[i] = bounds_half_area(binary_bounds(&leaves[i])) + 2 * bounds_half_area(pair);
    }
    int best = costs[1] < costs[0];
    best = costs[2] < costs[best] ? 2 : best;
    const BinaryNode alone = leaves[best];
    leaves[best] = leaves[0];
    leaves[0] = alone;
}

// Reorders a subtree's leaves, and says how many of them the first child gets.
static uint32_t divide(BinaryNode *leaves, uint32_t count, bool freely) {
    if (count == 3)
        single_out(leaves);
    if (count <= 3)
        return 1;
    const Bounds centers = bounds_of_centers(leaves, count);
    if (!freely) {
        int axis = bounds_longest_axis(centers);
        qsort_r(leaves, count, sizeof *leaves, compare_along, &axis);
        return count / 2;
    }
    const Binning binning = binning_for(centers, count);
    Bins bins;
    bins_fill(&bins, &binning, leaves, count);
    const Split split = bins_best_split(&bins, &binning);
    if (split.bin == 0)
        return count / 2;
    split_in_place(split, &binning, leaves, count);
    return bins_count_first(&bins, split);
}

static uint32_t build_subtree(const BinaryTree *tree, Span span) {
    if (span.count == 1)
        return span.begin;
    const uint32_t first_count =
        divide(&tree->nodes[span.begin], span.count, may_split_freely(span));
    const Span second = second_part(span, first_count);
    const uint32_t first_node = build_subtree(tree, first_part(span, first_count));
    const uint32_t node = fork_before(tree, second);
    binary_join(tree, node, first_node, build_subtree(tree, second));
    return node;
}

// Until the forks are written, levels move the leaves to and fro between the two halves of `nodes`.
static BinaryNode *leaves_at_depth(const BinaryTree *tree, uint32_t depth) {
    return tree->nodes + (depth % 2 ? tree->leaf_count : 0);
}

static void run_job(void *context, size_t index) {
    const Builder *builder = context;
    const BinaryTree *tree = builder->tree;
    Branch *branch = &builder->branches.items[index];
    if (branch->first_child)
        return;
    const Span span = branch->span;
    const BinaryNode *leaves = leaves_at_depth(tree, span.depth);
    if (leaves != tree->nodes)
        memcpy(tree->nodes + span.begin, leaves + span.begin, span.count * sizeof *leaves);
    branch->node = build_subtree(tree, span);
}

static void bin_chunk(void *context, size_t index) {
    const Builder *builder = context;
    Chunk *chunk = &builder->chunks.items[index];
    const Branch *branch = &builder->branches.items[chunk->branch];
    const BinaryNode *leaves = leaves_at_depth(builder->tree, branch->span.depth) + chunk->begin;
    bins_fill(&chunk->bins, &branch->binning, leaves, chunk->count);
}

static void move_chunk(void *context, size_t index) {
    const Builder *builder = context;
    Chunk *chunk = &builder->chunks.items[index];
    const Branch *branch = &builder->branches.items[chunk->branch];
    if (!branch->first_child)
        return;
    const BinaryNode *from = leaves_at_depth(builder->tree, branch->span.depth) + chunk->begin;
    BinaryNode *to = leaves_at_depth(builder->tree, branch->span.depth + 1);
    split_into(branch->split, &branch->binning, from, chunk->count, to + chunk->targets[0],
               to + chunk->targets[1]);
    for (int side = 0; side < 2; side++)
        chunk->centers[side] = bounds_of_centers(to + chunk->targets[side], chunk->counts[side]);
}

static size_t chunk_count(const Branch *branch) {
    return (branch->span.count + CHUNK_SIZE - 1) / CHUNK_SIZE;
}

// Cuts those branches from `level_begin` on that are too large for one thread into chunks.
static bool make_chunks(Builder *builder, size_t level_begin, rt_error *error) {
    builder->chunks.count = 0;
    for (size_t index = level_begin; index < builder->branches.count; index++) {
        Branch *branch = &builder->branches.items[index];
        const Span span = branch->span;
        if (span.count <= binary_job_size(builder->tree) || !may_split_freely(span))
            continue;
        branch->binning = binning_for(branch->centers, span.count);
        for (uint32_t done = 0; done < span.count; done += CHUNK_SIZE) {
            Chunk *chunk = array_push(&builder->chunks, error);
            if (!chunk)
                return false;
            chunk->branch = index;
            chunk->begin = span.begin + done;
            chunk->count = min(span.count - done, (uint32_t)CHUNK_SIZE);
        }
    }
    return true;
}

static bool add_branch(Builder *builder, Span span, rt_error *error) {
    Branch *branch = array_push(&builder->branches, error);
    if (branch)
        *branch = (Branch){.span = span, .centers = bounds_empty()};
    return branch;
}

// Chooses the split of the branch whose binned chunks these are, and tells each where to move.
static bool split_branch(Builder *builder, Chunk *chunks, size_t count, rt_error *error) {
    Branch *branch = &builder->branches.items[chunks->branch];
    Bins bins = chunks[0].bins;
    for (size_t i = 1; i < count; i++)
        bins_merge(&bins, &branch->binning, &chunks[i].bins);
    branch->split = bins_best_split(&bins, &branch->binning);
    if (branch->split.bin == 0)
        return true;

    const Span span = branch->span;
    const uint32_t first_count = bins_count_first(&bins, branch->split);
    uint32_t targets[2] = {span.begin, span.begin + first_count};
    for (Chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        chunk->counts[0] = bins_count_first(&chunk->bins, branch->split);
        chunk->counts[1] = chunk->count - chunk->counts[0];
        for (int side = 0; side < 2; side++) {
            chunk->targets[side] = targets[side];
            targets[side] += chunk->counts[side];
        }
    }
    branch->first_child = builder->branches.count;
    return add_branch(builder, first_part(span, first_count), error) &&
           add_branch(builder, second_part(span, first_count), error);
}

static void gather_centers(const Builder *builder, const Chunk *chunk) {
    const size_t first_child = builder->branches.items[chunk->branch].first_child;
    for (size_t side = 0; first_child && side < 2; side++) {
        Branch *child = &builder->branches.items[first_child + side];
        child->centers = bounds_union(child->centers, chunk->centers[side]);
    }
}

static bool split_level(Builder *builder, size_t level_begin, uint32_t threads, rt_error *error) {
    if (!make_chunks(builder, level_begin, error))
        return false;
    Chunk *chunks = builder->chunks.items;
    parallel_for(threads, builder->chunks.count, bin_chunk, builder);
    for (size_t i = 0, count; i < builder->chunks.count; i += count) {
        count = chunk_count(&builder->branches.items[chunks[i].branch]);
        if (!split_branch(builder, &chunks[i], count, error))
            return false;
    }
    parallel_for(threads, builder->chunks.count, move_chunk, builder);
    for (size_t i = 0; i < builder->chunks.count; i++)
        gather_centers(builder, &chunks[i]);
    return true;
}

static void join_branches(const Builder *builder) {
    for (size_t index = builder->branches.count; index-- > 0;) {
        Branch *branch = &builder->branches.items[index];
        if (!branch->first_child)
            continue;
        const Branch *children = &builder->branches.items[branch->first_child];
        branch->node = fork_before(builder->tree, children[1].span);
        binary_join(builder->tree, branch->node, children[0].node, children[1].node);
    }
}

bool binary_tree_build(BinaryTree *tree, uint32_t threads, rt_error *error) {
    Builder builder = {.tree = tree};
    bool ok = add_branch(&builder, (Span){.count = tree->leaf_count}, error);
    if (ok)
        builder.branches.items[0].centers = tree->centers;
    for (size_t begin = 0, end; ok && begin < builder.branches.count; begin = end) {
        end = builder.branches.count;
        ok = split_level(&builder, begin, threads, error);
    }
    if (ok) {
        parallel_for(threads, builder.branches.count, run_job, &builder);
        join_branches(&builder);
        tree->root = builder.branches.items[0].node;
    }
    free(builder.branches.items);
    free(builder.chunks.items);
    return ok;
}
