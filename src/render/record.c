#include "render/record.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "image/image.h"
#include "scene/settings.h"

enum { FORMAT = 1, MOST_BLOCK_SAMPLES = 4096, MOST_TILE_STRIDE = 1023 };

static const char *const keep_names[] = {"picture", "shard", "checkpoint", NULL};

typedef enum { COUNT, CHOICE, FLAG, REAL, TRIPLE } FieldType;

// A member of a struct, and its key. An absent key stands for zero.
typedef struct {
    const char *key;
    size_t offset;
    FieldType type;
    uint32_t least, most;       // Of a COUNT.
    const char *const *choices; // Of a CHOICE.
} Field;

#define RANGE(low, high) .type = COUNT, .least = (low), .most = (high)
#define ONE_OF(names) .type = CHOICE, .choices = (names)
#define RECIPE(member) .offset = offsetof(Recipe, member)
#define SETTING(member) RECIPE(settings.member)

// All that must be equal, besides the scene, for samples to be of one picture.
static const Field setting_fields[] = {
    {"width", SETTING(width), RANGE(1, MAX_IMAGE_SIDE)},
    {"height", SETTING(height), RANGE(1, MAX_IMAGE_SIDE)},
    {"noise_budget", RECIPE(measures_noise), .type = FLAG},
    {"spp", SETTING(spp), RANGE(1, MAX_SPP)},
    {"depth", SETTING(depth), RANGE(1, MAX_DEPTH)},
    {"seed", SETTING(seed), RANGE(0, UINT32_MAX)},
    {"integrator", SETTING(integrator), ONE_OF(settings_integrator_names)},
    {"light_sampling", RECIPE(source.light_sampling), .type = FLAG},
    {"from", SETTING(camera.from), .type = TRIPLE},
    {"at", SETTING(camera.at), .type = TRIPLE},
    {"up", SETTING(camera.up), .type = TRIPLE},
    {"vfov", SETTING(camera.vfov), .type = REAL},
    {"aperture", SETTING(camera.aperture), .type = REAL},
    {"focus", SETTING(camera.focus), .type = REAL},
    {"ortho_height", SETTING(camera.ortho_height), .type = REAL},
    {"passes", SETTING(passes), RANGE(0, 2 * RT_PASS_GUIDES - 1)},
    {"transparent", SETTING(transparent), .type = FLAG},
    {"ground_radius", SETTING(ground.radius), .type = REAL},
    {"ground_center", SETTING(ground.center), .type = TRIPLE},
    {"ground_height", SETTING(ground.height), .type = REAL},
    {"shard_count", RECIPE(shard_count), RANGE(0, MAX_SPP)},
    {0},
};

static const Field other_recipe_fields[] = {
    {"tonemap", SETTING(tonemap), ONE_OF(settings_tonemap_names)},
    {"shard", RECIPE(shard), RANGE(0, MAX_SPP)},
    {0},
};

static const Field kind_field[] = {{"kind", .offset = 0, ONE_OF(keep_names)}, {0}};

#define SHAPE(member) .offset = offsetof(Batch, member)
static const Field round_fields[] = {
    {"first_sample", SHAPE(first_sample), RANGE(0, MAX_SPP)},
    {"end_sample", SHAPE(end_sample), RANGE(0, MAX_SPP)},
    {"block_samples", SHAPE(block_samples), RANGE(1, MOST_BLOCK_SAMPLES)},
    {"tile_stride", SHAPE(tile_stride), RANGE(1, MOST_TILE_STRIDE)},
    {0},
};

// ---- Writing. A value is NULL if memory ran out.

static json_t *field_json(const Field *field, const void *owner) {
    const void *member = (const char *)owner + field->offset;
    const double *reals = member;
    switch (field->type) {
    case COUNT: return json_integer(*(const uint32_t *)member);
    case CHOICE: return json_string(field->choices[*(const uint32_t *)member]);
    case FLAG: return json_boolean(*(const bool *)member);
    case REAL: return json_real(*reals);
    default: return json_pack("[fff]", reals[0], reals[1], reals[2]);
    }
}

// Takes over both values, and gives the first back.
static json_t *with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_fields(json_t *object, const Field *fields, const void *owner) {
    for (const Field *field = fields; field->key; field++)
        object = with(object, field->key, field_json(field, owner));
    return object;
}

static json_t *films_json(const Reel *reel) {
    json_t *films = json_object();
    FOR_EACH_EXPOSURE (const Exposure *, exposure, reel) {
        const Schedule *schedule = &exposure->schedule;
        json_t *film = with_fields(json_object(), round_fields, &schedule->shape);
        film = with(film, "items_done", json_integer((json_int_t)schedule->items_done));
        films = with(films, exposure->name, film);
    }
    return films;
}

char *record_format(const Reel *reel, Keep keep, rt_error *error) {
    const Recipe *recipe = &reel->recipe;
    const json_int_t first = reel->exposures[FILM_COLOR].first_sample;
    json_t *record = with(json_object(), "format", json_integer(FORMAT));
    record = with_fields(record, kind_field, &keep);
    record = with(record, "scene", json_string(recipe->source.name));
    record = with(record, "fingerprint", json_sprintf("%08" PRIx32, recipe->source.fingerprint));
    record = with(record, "settings", with_fields(json_object(), setting_fields, recipe));
    record = with_fields(record, other_recipe_fields, recipe);
    record = with(record, "samples", json_pack("[II]", first, first + reel_spp(reel)));
    record = with(record, "finished", json_boolean(reel->finished));
    if (keep != KEEP_PICTURE)
        record = with(record, "films", films_json(reel));
    if (keep == KEEP_ALL)
        record = with(record, "seconds", json_real(reel->seconds));
    char *text = json_dumps(record, JSON_COMPACT);
    json_decref(record);
    if (!text)
        error_set(error, RT_ERROR_MEMORY, "out of memory while recording the render's settings");
    return text;
}

// ---- Reading

static bool fail_damaged(const char *key, rt_error *error) {
    return fail(error, RT_ERROR_INPUT, "its record is damaged at \"%s\"", key);
}

static bool parse_field(const Field *field, json_t *value, void *owner) {
    void *member = (char *)owner + field->offset;
    double *reals = member;
    if (!value)
        return field->least == 0;
    switch (field->type) {
    case COUNT:
        *(uint32_t *)member = (uint32_t)json_integer_value(value);
        return json_is_integer(value) && json_integer_value(value) >= field->least &&
               json_integer_value(value) <= field->most;
    case CHOICE:
        for (uint32_t i = 0; json_is_string(value) && field->choices[i]; i++)
            if (strcmp(field->choices[i], json_string_value(value)) == 0) {
                *(uint32_t *)member = i;
                return true;
            }
        return false;
    case FLAG: *(bool *)member = json_is_true(value); return json_is_boolean(value);
    case REAL: return json_unpack(value, "F", reals) == 0;
    default: return json_unpack(value, "[FFF!]", &reals[0], &reals[1], &reals[2]) == 0;
    }
}

// Removes the keys that it has read.
static bool take_fields(json_t *object, const Field *fields, void *owner, rt_error *error) {
    for (const Field *field = fields; field->key; field++) {
        if (!parse_field(field, json_object_get(object, field->key), owner))
            return fail_damaged(field->key, error);
        json_object_del(object, field->key);
    }
    return true;
}

static bool parse_recipe(json_t *record, Recipe *recipe, rt_error *error) {
    const char *name, *fingerprint;
    json_t *settings;
    if (json_unpack(record, "{ss ss so}", "scene", &name, "fingerprint", &fingerprint, "settings",
                    &settings) != 0)
        return fail_damaged("scene", error);
    snprintf(recipe->source.name, sizeof recipe->source.name, "%s", name);
    rt_text_make_printable(recipe->source.name);
    recipe->source.fingerprint = (uint32_t)strtoul(fingerprint, NULL, 16);
    if (!take_fields(settings, setting_fields, recipe, error) ||
        !take_fields(record, other_recipe_fields, recipe, error))
        return false;
    if (json_object_size(settings) > 0)
        return fail(error, RT_ERROR_INPUT, "its setting \"%s\" needs a later release of rt",
                    json_object_iter_key(json_object_iter(settings)));
    return recipe->shard < max(recipe->shard_count, 1u) || fail_damaged("shard", error);
}

static bool parse_round(json_t *film, Exposure *exposure, rt_error *error) {
    Schedule *schedule = &exposure->schedule;
    const Batch *shape = &schedule->shape;
    if (!take_fields(film, round_fields, &schedule->shape, error))
        return false;
    schedule->item_count = schedule_count_items(*shape);
    schedule->items_done = (uint64_t)json_integer_value(json_object_get(film, "items_done"));
    return (exposure->first_sample <= shape->first_sample &&
            shape->first_sample <= shape->end_sample && shape->end_sample <= exposure->end_sample &&
            schedule->items_done <= schedule->item_count) ||
           fail_damaged(exposure->name, error);
}

static bool parse_reel(json_t *record, Reel *reel, Keep *keep, rt_error *error) {
    const json_int_t format = json_integer_value(json_object_get(record, "format"));
    if (format > FORMAT)
        return fail(error, RT_ERROR_INPUT, "its format, %lld, needs a later release of rt", format);
    if (format < 1)
        return fail_damaged("format", error);
    Recipe recipe = {0};
    *keep = KEEP_PICTURE;
    if (!take_fields(record, kind_field, keep, error) || !parse_recipe(record, &recipe, error) ||
        !image_check_size(recipe.settings.width, recipe.settings.height, error))
        return false;

    *reel = reel_create(&recipe);
    reel->finished = json_is_true(json_object_get(record, "finished"));
    reel->seconds = fmax(json_number_value(json_object_get(record, "seconds")), 0);
    if (*keep == KEEP_PICTURE)
        return true;
    const json_t *films = json_object_get(record, "films");
    FOR_EACH_EXPOSURE (Exposure *, exposure, reel)
        if (!parse_round(json_object_get(films, exposure->name), exposure, error))
            return false;
    return true;
}

bool record_parse(const char *text, Reel *reel, Keep *keep, rt_error *error) {
    errno = 0;
    json_t *record = json_loads(text, 0, NULL);
    if (!record)
        return errno == ENOMEM ? fail_memory(error)
                               : fail(error, RT_ERROR_INPUT, "its record is not JSON");
    const bool parsed = parse_reel(record, reel, keep, error);
    json_decref(record);
    return parsed;
}

// ---- Comparing

typedef struct {
    char text[96];
} Shown;

// To 12 digits: the last ones of a camera that was placed automatically depend on the processor.
static Shown show_field(const Field *field, const Recipe *recipe) {
    Shown shown = {0};
    json_t *value = field_json(field, recipe);
    json_dumpb(value, shown.text, sizeof shown.text - 1,
               JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(value);
    return shown;
}

bool recipe_check_same(const Recipe *found, const Recipe *wanted, rt_error *error) {
    const WorldSource *its = &found->source, *ours = &wanted->source;
    if (its->fingerprint != ours->fingerprint)
        return fail(error, RT_ERROR_INPUT,
                    "its scene is %s with fingerprint %08" PRIx32 ", not %s with %08" PRIx32,
                    its->name, its->fingerprint, ours->name, ours->fingerprint);
    for (const Field *field = setting_fields; field->key; field++) {
        const Shown a = show_field(field, found), b = show_field(field, wanted);
        if (!a.text[0] || !b.text[0])
            return fail(error, RT_ERROR_MEMORY, "out of memory while comparing settings");
        if (strcmp(a.text, b.text) != 0)
            return fail(error, RT_ERROR_INPUT, "its \"%s\" is %s, not %s", field->key, a.text,
                        b.text);
    }
    return true;
}
