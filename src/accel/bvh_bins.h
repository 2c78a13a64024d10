// Choosing where to divide a set of boxes: the surface area heuristic over bins of their centres
// (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007).
#pragma once

#include "accel/bvh_binary.h"

enum { MAX_BINS = 32 };

// Maps a centre to its bin on each axis.
typedef struct {
    vec3 low, scale;
    uint32_t bin_count;
} Binning;

typedef struct {
    Bounds bounds[MAX_BINS][3];
    uvec4 counts[MAX_BINS]; // One lane per axis.
} Bins;

// Bins below `bin` on `axis` go to the first child. Bin 0 says that nothing divides the centres.
typedef struct {
    uint32_t axis, bin;
} Split;

Bounds bounds_of_centers(const BinaryNode *leaves, uint32_t count);
Binning binning_for(Bounds centers, uint32_t count);

void bins_fill(Bins *bins, const Binning *binning, const BinaryNode *leaves, uint32_t count);
void bins_merge(Bins *bins, const Binning *binning, const Bins *other);
Split bins_best_split(const Bins *bins, const Binning *binning);
uint32_t bins_count_first(const Bins *bins, Split split);

// Moves the first child's leaves to the front.
void split_in_place(Split split, const Binning *binning, BinaryNode *leaves, uint32_t count);

// Copies each leaf to one of two places in another array.
void split_into(Split split, const Binning *binning, const BinaryNode *leaves, uint32_t count,
                BinaryNode *first, BinaryNode *second);
