#include "accel/bvh_bins.h"

#include <stddef.h>

// Twice the centre orders boxes just as well.
static vec3 center_of(const BinaryNode *leaf) {
    return unpack(leaf->low) + unpack(leaf->high);
}

Bounds bounds_of_centers(const BinaryNode *leaves, uint32_t count) {
    Bounds centers = bounds_empty();
    for (uint32_t i = 0; i < count; i++)
        centers = bounds_with_point(centers, center_of(&leaves[i]));
    return centers;
}

Binning binning_for(Bounds centers, uint32_t count) {
    const uint32_t bin_count = min(4 + count / 8, (uint32_t)MAX_BINS);
    const vec3 size = max(centers.high - centers.low, splat(0x1p-100f));
    return (Binning){centers.low, 0.9999f * (float)bin_count / size, bin_count};
}

static vec3 position_in_bins(const Binning *binning, const BinaryNode *leaf) {
    return (center_of(leaf) - binning->low) * binning->scale;
}

void bins_fill(Bins *bins, const Binning *binning, const BinaryNode *leaves, uint32_t count) {
    const Binning local = *binning; // Stays in registers.
    for (uint32_t bin = 0; bin < local.bin_count; bin++) {
        bins->bounds[bin][0] = bins->bounds[bin][1] = bins->bounds[bin][2] = bounds_empty();
        bins->counts[bin] = (uvec4){0};
    }
    for (uint32_t i = 0; i < count; i++) {
        const Bounds box = binary_bounds(&leaves[i]);
        const uvec4 bin = truncate_lanes(position_in_bins(&local, &leaves[i]));
        for (int axis = 0; axis < 3; axis++) {
            bins->bounds[bin[axis]][axis] = bounds_union(bins->bounds[bin[axis]][axis], box);
            bins->counts[bin[axis]][axis]++;
        }
    }
}

void bins_merge(Bins *bins, const Binning *binning, const Bins *other) {
    for (uint32_t bin = 0; bin < binning->bin_count; bin++) {
        for (int axis = 0; axis < 3; axis++)
            bins->bounds[bin][axis] =
                bounds_union(bins->bounds[bin][axis], other->bounds[bin][axis]);
        bins->counts[bin] += other->counts[bin];
    }
}

// One side of a plane that sweeps over the bins, on all three axes at once.
typedef struct {
    Bounds bounds[3];
    uvec4 counts;
} Side;

static Side side_empty(void) {
    return (Side){.bounds = {bounds_empty(), bounds_empty(), bounds_empty()}};
}

// Takes in a bin, and gives area times count for each axis: NaN while the side is empty.
static inline vec3 side_grow(Side *side, const Bins *bins, uint32_t bin) {
    vec3 faces[3];
    for (int axis = 0; axis < 3; axis++) {
        side->bounds[axis] = bounds_union(side->bounds[axis], bins->bounds[bin][axis]);
        const vec3 size = side->bounds[axis].high - side->bounds[axis].low;
        faces[axis] = size * vec3_yzx(size);
    }
    side->counts += bins->counts[bin];

    const vec4 front = __builtin_shufflevector(faces[0], faces[1], 0, 4, 1, 5);
    const vec4 back = __builtin_shufflevector(faces[0], faces[1], 2, 6, 3, 7);
    const vec3 areas = __builtin_shufflevector(front, faces[2], 0, 1, 4, 4) +
                       __builtin_shufflevector(front, faces[2], 2, 3, 5, 5) +
                       __builtin_shufflevector(back, faces[2], 0, 1, 6, 6);
    // The floor makes boxes without area, such as points on a line, divide evenly.
    const vec3 counts = __builtin_convertvector((ivec4)side->counts, vec3);
    return (areas + 0x1p-120f * counts) * counts;
}

Split bins_best_split(const Bins *bins, const Binning *binning) {
    vec3 cost_above[MAX_BINS];
    Side side = side_empty();
    for (uint32_t bin = binning->bin_count - 1; bin > 0; bin--)
        cost_above[bin] = side_grow(&side, bins, bin);

    vec3 best_cost = splat(INFINITY);
    uvec4 best_bin = {0};
    side = side_empty();
    for (uint32_t bin = 1; bin < binning->bin_count; bin++) {
        const vec3 cost = side_grow(&side, bins, bin - 1) + cost_above[bin];
        const uvec4 better = (uvec4)(cost < best_cost);
        best_bin = (better & bin) | (~better & best_bin);
        best_cost = min(cost, best_cost);
    }
    uint32_t axis = best_cost[1] < best_cost[0];
    axis = best_cost[2] < best_cost[axis] ? 2 : axis;
    return (Split){axis, best_bin[axis]};
}

uint32_t bins_count_first(const Bins *bins, Split split) {
    uint32_t count = 0;
    for (uint32_t bin = 0; bin < split.bin; bin++)
        count += bins->counts[bin][split.axis];
    return count;
}

static bool goes_first(Split split, const Binning *binning, const BinaryNode *leaf) {
    return position_in_bins(binning, leaf)[split.axis] < (float)split.bin;
}

// Neither loop branches on a leaf's side, which no processor could predict.
void split_in_place(Split split, const Binning *binning, BinaryNode *leaves, uint32_t count) {
    BinaryNode *boundary = leaves;
    for (uint32_t i = 0; i < count; i++) {
        const BinaryNode leaf = leaves[i];
        leaves[i] = *boundary;
        *boundary = leaf;
        boundary += goes_first(split, binning, &leaf);
    }
}

void split_into(Split split, const Binning *binning, const BinaryNode *leaves, uint32_t count,
                BinaryNode *first, BinaryNode *second) {
    for (uint32_t i = 0; i < count; i++) {
        const bool is_first = goes_first(split, binning, &leaves[i]);
        second[(first - second) & -(ptrdiff_t)is_first] = leaves[i];
        first += is_first;
        second += !is_first;
    }
}
