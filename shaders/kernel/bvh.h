// Walks the eight-wide BVH, and through it the BVHs of instances.
#ifndef KERNEL_BVH_H
#define KERNEL_BVH_H

#include "kernel/bvh_leaf.h"
#include "kernel/bvh_node.h"

// Two trees, and between them the three entries that hold the place in the outer one.
#define BVH_STACK_SIZE (2u * BVH_MAX_DEPTH + 3u)

// A group of sibling nodes is a uvec2: the first one's index, then the slots that are still to be
// visited (in the ray's order) above the slots that are nodes.
KERNEL uvec2 root_group(uint root) {
    return uvec2(root, 0x100u);
}

KERNEL bool group_is_empty(uvec2 group) {
    return group[1] < 0x100u;
}

// Moves bit s to bit s ^ octant.
KERNEL uint in_ray_order(uint slots, uint octant) {
    slots = ((slots << (octant & 1u)) & 0xaau) | ((slots >> (octant & 1u)) & 0x55u);
    slots = ((slots << (octant & 2u)) & 0xccu) | ((slots >> (octant & 2u)) & 0x33u);
    return ((slots << (octant & 4u)) & 0xf0u) | ((slots >> (octant & 4u)) & 0x0fu);
}

// Sets nibble s if bit s is set.
KERNEL uint bits_to_nibbles(uint slots) {
    slots = (slots | slots << 12) & 0x000f000fu;
    slots = (slots | slots << 6) & 0x03030303u;
    return ((slots | slots << 3) & 0x11111111u) * 15u;
}

KERNEL Hit bvh_trace(Ray ray, Hit hit, bool any_hit) {
    BoxRay for_boxes = box_ray(ray.origin, ray.direction);
    RaySpace for_triangles = ray_space(ray.origin, ray.direction);
    uvec2 stack[BVH_STACK_SIZE];
    uint depth = 0u;
    uint instance = NONE;
    uint instance_depth = 0u;

    uvec2 group = root_group(0u);
    uint first_primitive = 0u, primitive_mask = 0u, pending = 0u;
    for (;;) {
        if (pending == 0u) {
            uint turn = lowest_bit(group[1] >> 8);
            uint earlier_slots = (1u << (turn ^ for_boxes.octant)) - 1u;
            uint node = group[0] + count_bits(group[1] & earlier_slots);
            group[1] ^= 0x100u << turn;
            if (!group_is_empty(group))
                stack[depth++] = group;

            uint slots = node_slots_hit(node, for_boxes, hit.t);
            uint inner = AT(nodes, node).step_z_and_inner & 0xffu;
            group = uvec2(AT(nodes, node).first_child,
                          in_ray_order(slots & inner, for_boxes.octant) << 8 | inner);
            first_primitive = AT(nodes, node).first_primitive;
            primitive_mask = AT(nodes, node).primitive_mask;
            pending = bits_to_nibbles(slots) & primitive_mask;
        }

        while (pending != 0u) {
            uint index = first_primitive + count_bits(primitive_mask & ~pending & (pending - 1u));
            pending &= pending - 1u;
            Primitive primitive = AT(primitives, index);
            if (!is_instance(primitive)) {
                hit = intersect_primitive(primitive, index, instance, ray, for_triangles, hit);
                if (any_hit && hit.object != NONE)
                    return hit;
                continue;
            }
            stack[depth++] = group;
            stack[depth++] = uvec2(first_primitive, primitive_mask);
            stack[depth++] = uvec2(pending, 0u);
            instance = primitive.object;
            instance_depth = depth;
            Placement placement = AT(shapes, instance ^ SHAPE_BIT).placement;
            Ray local = ray_into_shape(placement, instance ^ SHAPE_BIT, ray);
            for_boxes = box_ray(local.origin, local.direction);
            for_triangles = ray_space(local.origin, local.direction);
            group = root_group(placement.root);
            pending = 0u;
        }

        if (HAS(FEATURE_INSTANCES) && instance != NONE && depth == instance_depth &&
            group_is_empty(group)) {
            pending = stack[depth - 1u][0];
            first_primitive = stack[depth - 2u][0];
            primitive_mask = stack[depth - 2u][1];
            group = stack[depth - 3u];
            depth -= 3u;
            instance = NONE;
            for_boxes = box_ray(ray.origin, ray.direction);
            for_triangles = ray_space(ray.origin, ray.direction);
        }
        if (pending == 0u && group_is_empty(group)) {
            if (depth == 0u)
                return hit;
            group = stack[--depth];
        }
    }
}

#endif
