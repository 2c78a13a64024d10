#include "import/gltf/lamp.h"

#include <math.h>

#include "base/limits.h"

static bool read_light(const json_t *json, SceneLamp *lamp, rt_error *error) {
    static const char *const types[] = {
        [LAMP_POINT] = "point", [LAMP_SPOT] = "spot", [LAMP_SUN] = "directional", NULL};
    const json_t *spot = property(json, "spot");
    uint32_t type = LAMP_POINT;
    float intensity = 1;
    if (!property_require(json, "type", error) ||
        !property_choice(json, "type", types, &type, error) ||
        !property_floats(json, "color", lamp->color, 3, CLAMP_POSITIVE, error) ||
        !property_floats(json, "intensity", &intensity, 1, CLAMP_POSITIVE, error) ||
        !property_floats(json, "range", &lamp->range, 1, CLAMP_POSITIVE, error) ||
        !property_floats(spot, "innerConeAngle", &lamp->inner_angle, 1, CLAMP_POSITIVE, error) ||
        !property_floats(spot, "outerConeAngle", &lamp->outer_angle, 1, CLAMP_POSITIVE, error))
        return false;
    lamp->kind = (LampKind)type;
    for (int i = 0; i < 3; i++)
        lamp->color[i] *= intensity;
    lamp->outer_angle = fminf(lamp->outer_angle, (float)M_PI_2);
    lamp->inner_angle = fminf(lamp->inner_angle, lamp->outer_angle);
    if (lamp->kind == LAMP_SUN)
        lamp->range = 0;
    return true;
}

bool lamp_add(const Document *document, const Node *node, rt_error *error) {
    const char *extension = "KHR_lights_punctual";
    const json_t *lights = property(property_extension(document->root, extension), "lights");
    Item light = {0};
    if (!property_item(property_extension(node->item.json, extension), "light", lights, &light,
                       error))
        return false;
    if (!light.json)
        return true;

    SceneLamp lamp = {.position = affine_column(&node->world, 3),
                      .direction = {{0, 0, -1}},
                      .color = {1, 1, 1},
                      .outer_angle = (float)M_PI_4};
    if (!read_light(light.json, &lamp, error))
        return fail_within(error, "lights[%zu]", light.index);
    if (lamp.kind != LAMP_POINT)
        lamp.direction = affine_vector(&node->world, lamp.direction);
    const double length = point_length(lamp.direction);
    if (!(point_length(lamp.position) <= MAX_COORDINATE && length <= MAX_COORDINATE))
        return fail(error, RT_ERROR_INPUT, "its position or scale is beyond %g", MAX_COORDINATE);
    if (length == 0)
        return document_warn(document, error,
                             "the light of nodes[%zu] is skipped: a scale of 0 leaves no direction",
                             node->item.index);
    return array_append(&document->scene->lamps, lamp, error);
}
