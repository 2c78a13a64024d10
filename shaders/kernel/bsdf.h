// Gives every material at a surface point the same two operations: evaluate and sample.
#ifndef KERNEL_BSDF_H
#define KERNEL_BSDF_H

#include "kernel/classic.h"
#include "kernel/normal_map.h"

#define albedo_table(index) AT(tables, TABLE_ALBEDO + (index))
#include "kernel/pbr.h"

STRUCT(Bsdf) {
    Classic classic; // Its kind, normal and colour hold for MATERIAL_PBR too.
    vec3 geometric_normal;
    vec3 outgoing; // For MATERIAL_PBR, in the frame round the normal.
    PbrLobes lobes;
};

KERNEL bool is_pbr(Bsdf bsdf) {
    return HAS(FEATURE_PBR) && bsdf.classic.kind == MATERIAL_PBR;
}

KERNEL vec3 surface_color(Surface surface, Material material) {
    vec3 color = unpack(material.color) * color_texture(material.color_texture, surface.at);
    return HAS(FEATURE_TRIANGLES) && material.pbr != NONE ? color * surface.tint : color;
}

// An index, not a copy, so that only the fields in use are loaded.
#define PBR(field) AT(pbr_materials, material.pbr).field
#define PBR_TEXTURE(slot) image_texture(PBR(textures[slot]), surface.at)

KERNEL vec3 shading_normal(Surface surface, Material material, vec3 outgoing) {
    if (!HAS(FEATURE_TRIANGLES) || surface.primitive == NONE)
        return surface.normal;
    vec3 normal = surface.smooth_normal;
    if (HAS(FEATURE_PBR) && material.kind == MATERIAL_PBR)
        normal = mapped_normal(surface, PBR(textures[SLOT_NORMAL]), PBR(normal_scale));
    return visible_normal(normal, surface.normal, outgoing);
}

KERNEL PbrParameters pbr_parameters(Surface surface, Material material, vec3 color, Frame frame,
                                    vec3 outgoing) {
    vec4 metallic_roughness = PBR_TEXTURE(SLOT_METALLIC_ROUGHNESS);
    PbrParameters parameters;
    parameters.color = color;
    parameters.metallic = PBR(metallic) * metallic_roughness[2];
    parameters.roughness = PBR(roughness) * metallic_roughness[1];
    parameters.specular = PBR(specular) * PBR_TEXTURE(SLOT_SPECULAR)[3];
    parameters.specular_color = unpack(PBR(specular_color)) * xyz(PBR_TEXTURE(SLOT_SPECULAR_COLOR));
    parameters.transmission =
        HAS(FEATURE_TRANSMISSION) ? PBR(transmission) * PBR_TEXTURE(SLOT_TRANSMISSION)[0] : 0.0f;
    parameters.solid = HAS(FEATURE_TRANSMISSION) && PBR(solid) != 0u;
    parameters.eta =
        parameters.solid && !surface.front ? 1.0f / material.parameter : material.parameter;

    parameters.clearcoat = 0.0f;
    parameters.clearcoat_roughness = 0.0f;
    parameters.clearcoat_normal = vec3(0.0f, 0.0f, 1.0f);
    if (HAS(FEATURE_CLEARCOAT) && PBR(clearcoat) > 0.0f) {
        parameters.clearcoat = PBR(clearcoat) * PBR_TEXTURE(SLOT_CLEARCOAT)[0];
        parameters.clearcoat_roughness =
            PBR(clearcoat_roughness) * PBR_TEXTURE(SLOT_CLEARCOAT_ROUGHNESS)[1];
        vec3 normal = mapped_normal(surface, PBR(textures[SLOT_CLEARCOAT_NORMAL]),
                                    PBR(clearcoat_normal_scale));
        parameters.clearcoat_normal =
            into_frame(frame, visible_normal(normal, surface.normal, outgoing));
    }

    parameters.sheen_color = splat(0.0f);
    parameters.sheen_roughness = 0.0f;
    if (HAS(FEATURE_SHEEN)) {
        parameters.sheen_color = unpack(PBR(sheen_color)) * xyz(PBR_TEXTURE(SLOT_SHEEN_COLOR));
        parameters.sheen_roughness = PBR(sheen_roughness) * PBR_TEXTURE(SLOT_SHEEN_ROUGHNESS)[3];
    }
    return parameters;
}

KERNEL Bsdf bsdf_at(Surface surface, Material material, vec3 outgoing) {
    Bsdf bsdf;
    bsdf.classic.kind = material.kind;
    bsdf.classic.color = surface_color(surface, material);
    bsdf.classic.normal = shading_normal(surface, material, outgoing);
    bsdf.classic.parameter =
        is_glass(bsdf.classic) && surface.front ? 1.0f / material.parameter : material.parameter;
    bsdf.geometric_normal = surface.normal;
    bsdf.outgoing = outgoing;
    bsdf.lobes = pbr_no_lobes();
    if (is_pbr(bsdf)) {
        Frame frame = frame_around(bsdf.classic.normal);
        bsdf.outgoing = into_frame(frame, outgoing);
        bsdf.outgoing[2] = max(bsdf.outgoing[2], 1e-6f);
        bsdf.lobes = pbr_prepare(
            pbr_parameters(surface, material, bsdf.classic.color, frame, outgoing), bsdf.outgoing);
    }
    return bsdf;
}

// Whether light from behind the surface can reach the viewer.
KERNEL bool bsdf_transmits(Bsdf bsdf) {
    return HAS(FEATURE_TRANSMISSION) && bsdf.lobes.thin_chance + bsdf.lobes.glass_chance > 0.0f;
}

// A direction that the shading normal puts on the wrong side of the geometry would leak light.
KERNEL bool normals_agree(Bsdf bsdf, vec3 incoming) {
    return !HAS(FEATURE_TRIANGLES) ||
           dot(incoming, bsdf.classic.normal) * dot(incoming, bsdf.geometric_normal) >= 0.0f;
}

KERNEL ScatterValue bsdf_evaluate(Bsdf bsdf, vec3 incoming) {
    ScatterValue scatter;
    if (is_pbr(bsdf))
        scatter = pbr_evaluate(bsdf.lobes, bsdf.outgoing,
                               into_frame(frame_around(bsdf.classic.normal), incoming));
    else
        scatter = classic_evaluate(bsdf.classic, bsdf.outgoing, incoming);
    if (!normals_agree(bsdf, incoming))
        scatter.value = splat(0.0f);
    return scatter;
}

KERNEL ScatterSample bsdf_sample(Bsdf bsdf, vec2 u, float u_lobe) {
    ScatterSample scatter;
    if (is_pbr(bsdf)) {
        scatter = pbr_sample(bsdf.lobes, bsdf.outgoing, u, u_lobe);
        scatter.incoming = normalize_or(
            from_frame(frame_around(bsdf.classic.normal), scatter.incoming), bsdf.classic.normal);
    } else {
        scatter = classic_sample(bsdf.classic, bsdf.outgoing, u);
    }
    if (!normals_agree(bsdf, scatter.incoming))
        scatter.weight = splat(0.0f);
    return scatter;
}

#endif
