// Traces many rays through the BVH together.
//
// One ray alone leaves a processor idle: each step waits for the last, for memory, and on a branch
// that it cannot predict. Here all rays take one step, then all take the next. The steps have no
// branches and do not depend on each other, and each ray's next node is fetched meanwhile.
#pragma once

#include "kernel/trace.h"

enum { STREAM_RAYS = 64, MOST_PRIMITIVES_PER_NODE = 8 * BVH_LEAF_SIZE };

// One ray's place in the tree.
typedef struct {
    BoxRay for_boxes;
    RaySpace for_triangles;
    uint32_t node;
    uint32_t free_entry;
    uvec2 stack[BVH_MAX_DEPTH + 2]; // Groups that are not empty, above a dummy.
} Walker;

typedef struct {
    Leaves leaves;
    uint32_t ray;
} LeafTask;

typedef struct {
    uint32_t ray, primitive;
} Candidate;

// To append without a branch, an entry is always written and then counted or not.
typedef struct {
    Walker walkers[STREAM_RAYS];
    uint32_t active[STREAM_RAYS + 1];
    LeafTask tasks[STREAM_RAYS * MOST_PRIMITIVES_PER_NODE + 1];
    Candidate candidates[STREAM_RAYS * MOST_PRIMITIVES_PER_NODE + 1];
    uint32_t active_count;
} Stream;

static inline void prefetch_ends(const void *data, size_t size) {
    __builtin_prefetch(data);
    __builtin_prefetch((const char *)data + size - 1);
}

// Takes every active ray through one node. Gives the number of tasks.
static inline uint32_t visit_nodes(Stream *stream, const Hit *hits) {
    const uint32_t count = stream->active_count;
    uint32_t still_active = 0, tasks = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t ray = stream->active[i];
        Walker *walker = &stream->walkers[ray];
        const Visit visit = visit_node(walker->node, walker->for_boxes, hits[ray].t);
        stream->tasks[tasks] = (LeafTask){visit.leaves, ray};
        tasks += visit.leaves.pending != 0;

        walker->stack[walker->free_entry] = visit.children;
        const uint32_t top = walker->free_entry - group_is_empty(visit.children);
        const uvec2 group = walker->stack[top], rest = group_after_next(group);
        walker->node = group_next(group, walker->for_boxes.octant);
        walker->stack[top] = rest;
        walker->free_entry = top + !group_is_empty(rest);
        prefetch_ends(&AT(nodes, walker->node), sizeof(WideNode));
        stream->active[still_active] = ray;
        still_active += top > 0;
    }
    stream->active_count = still_active;
    return tasks;
}

// Lists the primitives of the leaves that were met. Gives their number.
static inline uint32_t list_primitives(Stream *stream, uint32_t tasks) {
    for (uint32_t i = 0; i < tasks; i++) {
        LeafTask task = stream->tasks[i];
        const uint32_t primitive = leaves_next(task.leaves);
        prefetch_ends(&AT(primitives, primitive), sizeof(Primitive));
        stream->candidates[i] = (Candidate){task.ray, primitive};
        task.leaves.pending &= task.leaves.pending - 1;
        stream->tasks[tasks] = task;
        tasks += task.leaves.pending != 0;
    }
    return tasks;
}

// Drops the triangles that a ray passes by, which are most. Gives the number that remain.
static inline uint32_t sift_candidates(Stream *stream, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Candidate candidate = stream->candidates[i];
        const Primitive *primitive = &AT(primitives, candidate.primitive);
        const vec3 weights =
            triangle_weights(*primitive, stream->walkers[candidate.ray].for_triangles);
        stream->candidates[kept] = candidate;
        kept += (uint32_t)!signs_differ(weights) | ((primitive->flags & PRIMITIVE_ANALYTIC) != 0);
    }
    return kept;
}

static inline void retire_blocked(Stream *stream, const Hit *hits) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stream->active_count; i++) {
        stream->active[kept] = stream->active[i];
        kept += hits[stream->active[i]].object == NONE;
    }
    stream->active_count = kept;
}

static inline void stream_bvh(const Ray *const *rays, Hit *hits, uint32_t count, bool any_hit) {
    Stream stream;
    stream.active_count = count;
    for (uint32_t i = 0; i < count; i++) {
        Walker *walker = &stream.walkers[i];
        walker->for_boxes = box_ray(rays[i]->origin, rays[i]->direction);
        walker->for_triangles = ray_space(rays[i]->origin, rays[i]->direction, rays[i]->direction);
        walker->node = 0;
        walker->stack[0] = root_group(0);
        walker->free_entry = 1;
        stream.active[i] = i;
    }
    while (stream.active_count > 0) {
        const uint32_t tasks = visit_nodes(&stream, hits);
        const uint32_t candidates = sift_candidates(&stream, list_primitives(&stream, tasks));
        for (uint32_t i = 0; i < candidates; i++) {
            const uint32_t ray = stream.candidates[i].ray, index = stream.candidates[i].primitive;
            hits[ray] = intersect_primitive(AT(primitives, index), index, NONE, *rays[ray],
                                            stream.walkers[ray].for_triangles, hits[ray]);
        }
        if (any_hit)
            retire_blocked(&stream, hits);
    }
}

// As trace() for each ray. `hits` come in as miss_within() each ray's reach.
__attribute__((flatten, noinline, unused)) static void
trace_stream(const Ray *const *rays, Hit *hits, uint32_t count, bool any_hit) {
    for (uint32_t i = 0; i < count; i++)
        hits[i] = trace_outside_bvh(*rays[i], hits[i], any_hit);
    if (HAS(FEATURE_INSTANCES)) {
        for (uint32_t i = 0; i < count; i++)
            hits[i] = bvh_trace(*rays[i], hits[i], any_hit);
    } else if (HAS(FEATURE_BVH)) {
        for (uint32_t first = 0; first < count; first += STREAM_RAYS)
            stream_bvh(rays + first, hits + first, min(count - first, (uint32_t)STREAM_RAYS),
                       any_hit);
    }
}
