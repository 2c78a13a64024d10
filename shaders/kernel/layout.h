// A packed world and a view of it, as both back ends read them. Every struct is made of 16-byte
// rows, so that C, std140 and std430 agree on it; src/pack/world.c asserts the sizes.
//
// Packing moves the scene to the origin and scales it by a power of two to about unit size. All
// positions and lengths here are in that space.
#ifndef KERNEL_LAYOUT_H
#define KERNEL_LAYOUT_H

#include "kernel/enums.h"
#include "kernel/features.h"
#include "kernel/nodes.h"

// ---- Objects. An object number is an index into spheres, or SHAPE_BIT plus one into shapes.

#define SHAPE_BIT 0x80000000u

STRUCT(Sphere) {
    packed_vec3 center;
    float radius;
};

// The part of a sphere that is rarely needed to intersect it.
STRUCT(SphereDetail) {
    packed_vec3 motion;
    uint material;
    uint light;
    uint id; // The object's place in the scene.
    uvec2 unused;
};

#define SHAPE_QUAD 0u      // [0, 1] in x and y, at z = 0.
#define SHAPE_BOX 1u       // [0, 1] on each axis.
#define SHAPE_ELLIPSOID 2u // The unit sphere.
#define SHAPE_GLOBE 3u     // A unit sphere through the origin. See globe_distance().
#define SHAPE_INSTANCE 4u  // A mesh with a BVH of its own, in local space.
#define SHAPE_MESH 5u      // A mesh whose triangles are in the world's BVH, in world space.

// Takes a point p to the shape's local space: the three rows times (p - origin).
STRUCT(Placement) {
    packed_vec3 row_x;
    uint kind;
    packed_vec3 row_y;
    uint root; // SHAPE_INSTANCE: its first node.
    packed_vec3 row_z;
    uint material;
    packed_vec3 origin;
    uint light; // For a mesh, that of its first triangle.
};

STRUCT(Shape) {
    Placement placement;
    packed_vec3 axis_x; // The way back from local space.
    uint mesh;
    packed_vec3 axis_y;
    uint id;
    packed_vec3 axis_z;
    float handedness;   // -1 if the axes are mirrored, else 1.
    packed_vec3 motion; // A globe cannot move, and has its normal at the local origin here.
    uint unused;
};

// Where a mesh's data begin in indices and in attributes; NONE for what it lacks.
STRUCT(Mesh) {
    uint indices, normals, tangents, colors;
    uint uv0, uv1;
    uvec2 unused;
};

#define PRIMITIVE_ONE_SIDED 1u // A triangle that the camera sees only from the front.
#define PRIMITIVE_CUTOUT 2u    // A triangle whose material has holes.
#define PRIMITIVE_ANALYTIC 4u  // No triangle, but the sphere or shape in `object`.
#define PRIMITIVE_INSTANCE 8u  // No triangle, but the instance in `object`.
#define PRIMITIVE_MIRRORED 16u // A triangle whose front is clockwise.

// A leaf's entry in the BVH. A triangle is stored by axis, so one operation moves all its corners.
STRUCT(Primitive) {
    packed_vec3 xs;
    uint flags;
    packed_vec3 ys;
    uint object; // NONE inside an instance.
    packed_vec3 zs;
    uint triangle; // Its number in its mesh.
};

// A cell of the grid holds the index of its first sphere above their count.
#define GRID_COUNT_BITS 8u

STRUCT(Grid) {
    packed_vec3 low;
    float cell_size;
    packed_vec3 size; // In cells; the last on an axis may be cut short.
    float inverse_cell_size;
    uint row_stride, layer_stride, last_cell, unused;
};

// Fog volumes in a binary tree, depth first: a miss goes on at `next`, a hit at the next index.
STRUCT(FogNode) {
    packed_vec3 low;
    uint next;
    packed_vec3 high;
    uint shape; // NONE unless it is a leaf.
};

// ---- Materials

STRUCT(Material) {
    packed_vec3 color;
    uint kind;
    float parameter; // Fuzz, index of refraction or density.
    uint color_texture;
    uint two_sided;
    uint pbr; // MATERIAL_PBR and MATERIAL_UNLIT: an index into pbr_materials.
};

STRUCT(PbrMaterial) {
    packed_vec3 emission;
    float metallic;
    packed_vec3 specular_color;
    float specular;
    packed_vec3 absorption;
    float transmission;
    packed_vec3 sheen_color;
    float sheen_roughness;
    float roughness, normal_scale, alpha, alpha_cutoff; // A cutoff below 0 means blending.
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    uint solid;
    uint textures[SLOT_COUNT];
    uint textured_slots; // A bit for each that has a texture, other than colour and emission.
    uint unused[3];
};

#define TEXELS_LINEAR 0u // One word of RGBA bytes.
#define TEXELS_SRGB 1u
#define TEXELS_FLOAT 2u // Three words.

STRUCT(Texture) {
    packed_vec3 a; // Image: the row of the UV transform that gives u. Checker: the even colour.
    uint kind;
    packed_vec3 b; // Image: the row that gives v. Checker: the odd colour.
    float scale;
    uint first_word, width, height, encoding;
    uint wrap_u, wrap_v, nearest, uv_set;
    packed_vec3 scene_origin; // Checker and marble: the way back to the scene's coordinates.
    float scene_unit;
};

// Where each table begins in tables.
#define TABLE_SRGB 0u
#define TABLE_ALBEDO 256u

    // ---- Lights

#define LIGHT_QUAD 0u      // position is a corner; a and b are edges.
#define LIGHT_TRIANGLE 1u  // The same.
#define LIGHT_SPHERE 2u    // a is its motion; b[0] is its radius.
#define LIGHT_ELLIPSOID 3u // Read from its shape.
#define LIGHT_LAMP 4u      // a is its axis; it fades as cosine * b[0] + b[1]; b[2] is 1 / range^2.
#define LIGHT_SUN 5u       // a points at it.
#define LIGHT_ENVIRONMENT 6u

STRUCT(Light) {
    packed_vec3 position;
    uint kind;
    packed_vec3 a;
    uint object;
    packed_vec3 b;
    uint triangle;
    packed_vec3 color;
    uint trail;  // The turns from the tree's root, lowest bit first. NONE if it is not in the tree.
    float front; // 1 or -1: it shines along or against a x b. 0: both ways.
    uint material; // NONE where `color` holds all over it.
    vec2 halo;     // Its width, as shares of a and b; 0 for none. See halo.h.
};

#define CLUSTER_LEAF 1u
#define CLUSTER_TWO_SIDED 2u
#define CLUSTER_DISTANT 4u

// A node of the light tree: a sphere round its lights and a cone round their normals. For distant
// lights, the axis is the mean of the directions towards them, and cos_spread is its length.
STRUCT(LightCluster) {
    packed_vec3 center;
    float radius;
    packed_vec3 axis;
    float intensity; // The most that they emit in a direction; irradiance for distant lights.
    float cos_spread, sin_spread;
    uint flags;
    uint child; // The first of two adjacent clusters or, in a leaf, a light.
};

// One entry of a cumulative distribution over n bins; there are n + 1.
STRUCT(CdfEntry) {
    float cumulative;
    uint guide; // In entry k: the bin that holds k / n.
};

// With FEATURE_ENVIRONMENT, `texture` times `color`. Else a blend from `color` up to `zenith`.
STRUCT(Background) {
    packed_vec3 color;
    uint texture;
    packed_vec3 zenith;
    float turn;       // Added to u.
    uint light;       // NONE if the image is not sampled.
    float dim;        // Only what is brighter than this is sampled.
    uint row_weights; // In tables: each row's density per unit of brightness.
    uint unused;
};

// ---- The whole

// The world's arrays, listed once for the host, the CPU kernel and the shader.
#define WORLD_ARRAYS(X)                                                                            \
    X(Sphere, spheres)                                                                             \
    X(SphereDetail, sphere_details)                                                                \
    X(Shape, shapes)                                                                               \
    X(Mesh, meshes)                                                                                \
    X(uint, indices)                                                                               \
    X(float, attributes)                                                                           \
    X(WideNode, nodes)                                                                             \
    X(Primitive, primitives)                                                                       \
    X(uint, cells)                                                                                 \
    X(FogNode, fog_nodes)                                                                          \
    X(Material, materials)                                                                         \
    X(PbrMaterial, pbr_materials)                                                                  \
    X(Texture, textures)                                                                           \
    X(uint, texels)                                                                                \
    X(float, tables)                                                                               \
    X(Light, lights)                                                                               \
    X(LightCluster, clusters)                                                                      \
    X(CdfEntry, background_cdf)

#define MAX_LISTED 12u

STRUCT(World) {
    // Copies of the first spheres and shapes. Every ray tests these, in step with its neighbours.
    Sphere listed_spheres[MAX_LISTED];
    Placement listed_shapes[MAX_LISTED];
    uint listed_sphere_count, listed_shape_count, fog_node_count, unused;
    Grid grid;
    Background background;
};

#define INTEGRATOR_PATH 0u
#define INTEGRATOR_NORMALS 1u
#define INTEGRATOR_GRADIENT 2u
#define INTEGRATOR_NORMAL_VECTOR 3u
#define INTEGRATOR_ALBEDO 4u
#define INTEGRATOR_GUIDE_NORMAL 5u // The same two, beyond mirrors and glass.
#define INTEGRATOR_GUIDE_ALBEDO 6u
#define INTEGRATOR_DEPTH_AND_ID 7u
#define INTEGRATOR_OPENNESS 8u // 1 where a camera ray misses. From here on, a hit gives 0.
#define INTEGRATOR_BACKDROP 9u // The background there.
#define INTEGRATOR_GROUND 10u  // See ground_light().

STRUCT(View) {
    packed_vec3 eye;
    uint width;
    packed_vec3 forward; // To the middle of the sharp plane.
    uint height;
    packed_vec3 right; // One pixel on that plane.
    uint depth;
    packed_vec3 down;
    uint seed;
    packed_vec3 lens_x; // The lens's radius, along two axes.
    float parallel;     // 1 for a parallel projection, else 0.
    packed_vec3 lens_y;
    uint integrator;
    packed_vec3 ground_center; // Of a sphere round the objects.
    float ground_radius;
    float ground_height;
    float scene_unit; // The world's unit of length in the scene's.
    uvec2 unused;
};

#endif
