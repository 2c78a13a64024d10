#include "scene/fingerprint.h"

#include <libdeflate.h>
#include <string.h>

enum { MOST_NUMBERS = 32 }; // In one ADD().

static void add_bytes(uint32_t *crc, const void *data, uint64_t size) {
    if (!data)
        size = 0;
    *crc = libdeflate_crc32(*crc, &size, sizeof size);
    if (size)
        *crc = libdeflate_crc32(*crc, data, size);
}

// The last bits of a sine may differ between processors, so they are rounded off.
static void add_numbers(uint32_t *crc, const double *numbers, size_t count) {
    uint64_t bits[MOST_NUMBERS];
    memcpy(bits, numbers, count * sizeof *bits);
    for (size_t i = 0; i < count; i++)
        bits[i] = numbers[i] == 0 ? 0 : (bits[i] + (1u << 11)) >> 12;
    *crc = libdeflate_crc32(*crc, bits, count * sizeof *bits);
}

#define ADD(crc, ...)                                                                              \
    add_numbers(crc, (const double[]){__VA_ARGS__},                                                \
                sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
#define TRIPLE(array) (array)[0], (array)[1], (array)[2]

static void add_object(uint32_t *crc, const SceneObject *object) {
    ADD(crc, object->kind, object->material, object->kind == OBJECT_MESH ? object->mesh : 0,
        TRIPLE(object->motion.v));
    for (int column = 0; column < 4; column++) {
        const Point axis = affine_column(&object->transform, column);
        ADD(crc, TRIPLE(axis.v));
    }
}

static void add_mesh(uint32_t *crc, const SceneMesh *mesh) {
    const size_t column = mesh->vertex_count * sizeof(float);
    add_bytes(crc, mesh->indices, mesh->triangle_count * sizeof(uint32_t[3]));
    add_bytes(crc, mesh->positions, 3 * column);
    add_bytes(crc, mesh->normals, 3 * column);
    add_bytes(crc, mesh->tangents, 4 * column);
    add_bytes(crc, mesh->uvs[0], 2 * column);
    add_bytes(crc, mesh->uvs[1], 2 * column);
    add_bytes(crc, mesh->colors, 4 * column);
}

static void add_material(uint32_t *crc, const SceneMaterial *material) {
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        if (material->textures[slot] != NONE)
            ADD(crc, slot, material->textures[slot]);
    ADD(crc, material->kind, TRIPLE(material->color), material->two_sided, material->fuzz,
        material->density, material->ior, material->alpha_mode, material->alpha,
        material->alpha_cutoff);
    if (material->kind != MATERIAL_PBR)
        return;
    ADD(crc, material->metallic, material->roughness, TRIPLE(material->emission),
        material->normal_scale, material->specular, TRIPLE(material->specular_color),
        material->transmission, material->solid, TRIPLE(material->absorption), material->clearcoat,
        material->clearcoat_roughness, material->clearcoat_normal_scale,
        TRIPLE(material->sheen_color), material->sheen_roughness);
}

static void add_texture(uint32_t *crc, const SceneTexture *texture) {
    ADD(crc, texture->kind, texture->scale, TRIPLE(texture->even), TRIPLE(texture->odd),
        texture->bitmap, texture->srgb, texture->nearest, texture->wrap[0], texture->wrap[1],
        texture->uv_set, TRIPLE(texture->uv_transform[0]), TRIPLE(texture->uv_transform[1]));
}

static void add_bitmap(uint32_t *crc, const Bitmap *bitmap) {
    const size_t pixels = (size_t)bitmap->width * bitmap->height;
    ADD(crc, bitmap->width);
    add_bytes(crc, bitmap->rgba8, pixels * 4);
    add_bytes(crc, bitmap->rgb, pixels * sizeof(float[3]));
    add_bytes(crc, bitmap->alpha, pixels * sizeof(float));
}

static void add_lamp(uint32_t *crc, const SceneLamp *lamp) {
    ADD(crc, lamp->kind, TRIPLE(lamp->position.v), TRIPLE(lamp->direction.v), TRIPLE(lamp->color),
        lamp->inner_angle, lamp->outer_angle, lamp->range);
}

#define ADD_EACH(crc, array, add)                                                                  \
    ADD(crc, (double)(array).count);                                                               \
    for (size_t i = 0; i < (array).count; i++)                                                     \
    add(crc, &(array).items[i])

uint32_t scene_fingerprint(const rt_scene *scene) {
    uint32_t crc = 0;
    ADD_EACH(&crc, scene->objects, add_object);
    ADD_EACH(&crc, scene->meshes, add_mesh);
    ADD_EACH(&crc, scene->materials, add_material);
    ADD_EACH(&crc, scene->textures, add_texture);
    ADD_EACH(&crc, scene->bitmaps, add_bitmap);
    ADD_EACH(&crc, scene->lamps, add_lamp);
    const SceneBackdrop *backdrop = &scene->backdrop;
    ADD(&crc, backdrop->kind, TRIPLE(backdrop->color), backdrop->bitmap, backdrop->rotation);
    return crc;
}
