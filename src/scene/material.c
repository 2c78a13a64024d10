#include "scene/material.h"

SceneMaterial material_default(uint32_t kind) {
    SceneMaterial material = {
        .kind = kind,
        .color = {1, 1, 1},
        .two_sided = true,
        .ior = 1.5f,
        .alpha_mode = ALPHA_OPAQUE,
        .alpha = 1,
        .alpha_cutoff = 0.5f,
        .metallic = 1,
        .roughness = 1,
        .normal_scale = 1,
        .specular = 1,
        .specular_color = {1, 1, 1},
        .clearcoat_normal_scale = 1,
    };
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        material.textures[slot] = NONE;
    return material;
}

SceneTexture texture_of_bitmap(uint32_t bitmap, bool srgb) {
    return (SceneTexture){
        .kind = TEXTURE_IMAGE,
        .bitmap = bitmap,
        .srgb = srgb,
        .wrap = {WRAP_REPEAT, WRAP_REPEAT},
        .uv_transform = {{1, 0, 0}, {0, 1, 0}},
    };
}
