#include "pack/albedo_tables.h"
#include "pack/packer.h"

bool material_emits(const SceneMaterial *material) {
    const float *radiance = material->kind == MATERIAL_LIGHT ? material->color : material->emission;
    return (material->kind == MATERIAL_LIGHT || material->kind == MATERIAL_PBR) &&
           max_component(vec3_of_floats(radiance)) > 0;
}

static uint32_t textured_slots(const SceneMaterial *material) {
    uint32_t slots = 0;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        if (material->textures[slot] != NONE && slot != SLOT_COLOR && slot != SLOT_EMISSION)
            slots |= 1u << slot;
    return slots;
}

static uint32_t material_features(const SceneMaterial *material) {
    const uint32_t cutouts = material->alpha_mode != ALPHA_OPAQUE ? FEATURE_CUTOUTS : 0;
    switch (material->kind) {
    case MATERIAL_METAL:
    case MATERIAL_GLASS: return FEATURE_METAL_OR_GLASS;
    case MATERIAL_LIGHT: return FEATURE_EMISSION;
    case MATERIAL_FOG: return FEATURE_FOG;
    case MATERIAL_UNLIT: return FEATURE_EMISSION | cutouts;
    case MATERIAL_PBR:
        return FEATURE_PBR | cutouts | (material_emits(material) ? FEATURE_EMISSION : 0) |
               (textured_slots(material) ? FEATURE_PBR_TEXTURES : 0) |
               (material->transmission > 0 ? FEATURE_TRANSMISSION : 0) |
               (material->clearcoat > 0 ? FEATURE_CLEARCOAT : 0) |
               (max_component(vec3_of_floats(material->sheen_color)) > 0 ? FEATURE_SHEEN : 0);
    default: return 0;
    }
}

// A rate per unit of the scene's length, per unit of the world's.
static float per_world_unit(const rt_world *world, float rate) {
    return (float)fmin(rate * world->unit, 1e20);
}

static PbrMaterial packed_pbr(const rt_world *world, const SceneMaterial *source) {
    PbrMaterial packed = {
        .emission = pack(vec3_of_floats(source->emission)),
        .metallic = source->metallic,
        .specular_color = pack(vec3_of_floats(source->specular_color)),
        .specular = source->specular,
        .absorption = {per_world_unit(world, source->absorption[0]),
                       per_world_unit(world, source->absorption[1]),
                       per_world_unit(world, source->absorption[2])},
        .transmission = source->transmission,
        .sheen_color = pack(vec3_of_floats(source->sheen_color)),
        .sheen_roughness = source->sheen_roughness,
        .roughness = source->roughness,
        .normal_scale = source->normal_scale,
        .alpha = source->alpha,
        .alpha_cutoff = source->alpha_mode == ALPHA_BLEND  ? -1
                        : source->alpha_mode == ALPHA_MASK ? source->alpha_cutoff
                                                           : 0,
        .clearcoat = source->clearcoat,
        .clearcoat_roughness = source->clearcoat_roughness,
        .clearcoat_normal_scale = source->clearcoat_normal_scale,
        .solid = source->solid && source->transmission > 0,
        .textured_slots = textured_slots(source),
    };
    memcpy(packed.textures, source->textures, sizeof packed.textures);
    return packed;
}

static bool pack_material(Packer *packer, const SceneMaterial *source, Material *packed) {
    rt_world *world = packer->world;
    *packed = (Material){
        .color = pack(vec3_of_floats(source->color)),
        .kind = source->kind,
        .parameter = source->kind == MATERIAL_METAL ? source->fuzz
                     : source->kind == MATERIAL_FOG ? per_world_unit(world, source->density)
                                                    : source->ior,
        .color_texture = source->textures[SLOT_COLOR],
        .two_sided = source->two_sided,
        .pbr = NONE,
    };
    if (source->kind != MATERIAL_PBR && source->kind != MATERIAL_UNLIT)
        return true;
    packed->pbr = (uint32_t)world->pbr_materials.count;
    PbrMaterial *pbr = array_push(&world->pbr_materials, packer->error);
    if (pbr)
        *pbr = packed_pbr(world, source);
    return pbr != NULL;
}

bool pack_materials(Packer *packer) {
    const rt_scene *scene = packer->scene;
    rt_world *world = packer->world;
    if (!array_allocate(&world->materials, scene->materials.count, packer->error))
        return false;
    for (size_t i = 0; i < scene->materials.count; i++)
        if (!pack_material(packer, &scene->materials.items[i], &world->materials.items[i]))
            return false;
    for (size_t i = 0; i < scene->objects.count; i++)
        world->features |=
            material_features(&scene->materials.items[scene->objects.items[i].material]);
    if (!(world->features & FEATURE_PBR))
        return true;

    float *tables = array_extend(&world->tables, ALBEDO_TABLE_SIZE, packer->error);
    if (tables)
        memcpy(tables, albedo_tables, sizeof albedo_tables);
    return tables != NULL;
}
