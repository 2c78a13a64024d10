// The tree of fog volumes. Scenes have few, so halving along the longest side is good enough.
#include "pack/packer.h"

typedef struct {
    Bounds bounds;
    uint32_t shape;
    float key;
} Volume;

static int compare_keys(const void *a, const void *b) {
    const Volume *left = a, *right = b;
    return (left->key > right->key) - (left->key < right->key);
}

// Writes the subtree's 2 * count - 1 nodes from `index` on.
static void build(Volume *volumes, uint32_t count, FogNode *nodes, uint32_t index) {
    Bounds bounds = bounds_empty(), centers = bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        bounds = bounds_union(bounds, volumes[i].bounds);
        centers = bounds_with_point(centers, bounds_center(volumes[i].bounds));
    }
    nodes[index] = (FogNode){.low = pack(bounds.low),
                             .high = pack(bounds.high),
                             .next = index + 2 * count - 1,
                             .shape = count == 1 ? volumes->shape : NONE};
    if (count == 1)
        return;

    const int axis = bounds_longest_axis(centers);
    for (uint32_t i = 0; i < count; i++)
        volumes[i].key = bounds_center(volumes[i].bounds)[axis];
    qsort(volumes, count, sizeof *volumes, compare_keys);
    const uint32_t half = count / 2;
    build(volumes, half, nodes, index + 1);
    build(volumes + half, count - half, nodes, index + 2 * half);
}

bool pack_fog(Packer *packer) {
    rt_world *world = packer->world;
    const uint32_t count = packer->first_mesh - packer->first_fog;
    if (count == 0)
        return true;
    world->constants.fog_node_count = 2 * count - 1;
    Volume *volumes = ALLOCATE(Volume, count, packer->error);
    const bool allocated =
        volumes &&
        array_allocate(&world->fog_nodes, world->constants.fog_node_count, packer->error);
    if (allocated) {
        for (uint32_t i = 0, shape = packer->first_fog; i < count; i++, shape++)
            volumes[i] =
                (Volume){.bounds = shape_bounds(&world->shapes.items[shape]), .shape = shape};
        build(volumes, count, world->fog_nodes.items, 0);
    }
    free(volumes);
    return allocated;
}
