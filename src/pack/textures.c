// All bitmaps go into one array of words, since not every device can index an array of images.
#include "base/parallel.h"
#include "image/tonemap.h"
#include "pack/packer.h"

typedef struct {
    const Bitmap *bitmaps;
    const uint32_t *first_words;
    uint32_t *texels;
} Copy;

static size_t bitmap_words(const Bitmap *bitmap) {
    return (size_t)bitmap->width * bitmap->height * (bitmap->rgb ? 3 : 1);
}

static void copy_bitmap(void *context, size_t index) {
    const Copy *copy = context;
    const Bitmap *bitmap = &copy->bitmaps[index];
    uint32_t *words = copy->texels + copy->first_words[index];
    const size_t count = bitmap_words(bitmap);
    if (bitmap->rgba8)
        memcpy(words, bitmap->rgba8, count * sizeof *words);
    // Real HDRIs hold the odd negative, infinite or NaN texel.
    for (size_t i = 0; bitmap->rgb && i < count; i++)
        words[i] = bits_of_float(bitmap->rgb[i] > 0 && bitmap->rgb[i] < 1e20f ? bitmap->rgb[i] : 0);
}

static Texture packed_solid(const rt_world *world, const SceneTexture *source) {
    // Without its whole periods, a checker keeps straight edges however far from the origin it is.
    Point origin = world->origin;
    for (int axis = 0; source->kind == TEXTURE_CHECKER && axis < 3; axis++)
        origin.v[axis] = fmod(origin.v[axis], 2.0 * source->scale);
    return (Texture){.kind = source->kind,
                     .a = pack(vec3_of_floats(source->even)),
                     .b = pack(vec3_of_floats(source->odd)),
                     .scale = source->scale,
                     .scene_origin = pack(vec3_of_point(origin)),
                     .scene_unit = (float)world->unit};
}

static Texture packed_texture(const Packer *packer, const SceneTexture *source,
                              const uint32_t *first_words) {
    if (source->kind != TEXTURE_IMAGE)
        return packed_solid(packer->world, source);
    const Bitmap *bitmap = &packer->scene->bitmaps.items[source->bitmap];
    return (Texture){
        .kind = TEXTURE_IMAGE,
        .a = pack(vec3_of_floats(source->uv_transform[0])),
        .b = pack(vec3_of_floats(source->uv_transform[1])),
        .first_word = first_words[source->bitmap],
        .width = bitmap->width,
        .height = bitmap->height,
        .encoding = bitmap->rgb    ? TEXELS_FLOAT
                    : source->srgb ? TEXELS_SRGB
                                   : TEXELS_LINEAR,
        .wrap_u = source->wrap[0],
        .wrap_v = source->wrap[1],
        .nearest = source->nearest,
        .uv_set = source->uv_set,
    };
}

static bool pack_bitmaps(Packer *packer, uint32_t *first_words) {
    const rt_scene *scene = packer->scene;
    size_t words = 0;
    for (size_t i = 0; i < scene->bitmaps.count; i++) {
        first_words[i] = (uint32_t)words;
        words += bitmap_words(&scene->bitmaps.items[i]);
    }
    if (words > UINT32_MAX)
        return fail(packer->error, RT_ERROR_INPUT, "the textures take more than 16 GiB");
    if (!array_allocate(&packer->world->texels, words, packer->error))
        return false;
    Copy copy = {scene->bitmaps.items, first_words, packer->world->texels.items};
    parallel_for(packer->options.threads, scene->bitmaps.count, copy_bitmap, &copy);
    return true;
}

static bool pack_descriptions(Packer *packer, const uint32_t *first_words) {
    const rt_scene *scene = packer->scene;
    rt_world *world = packer->world;
    // The background's comes last.
    if (!array_allocate(&world->textures, scene->textures.count + 1, packer->error))
        return false;
    for (size_t i = 0; i < scene->textures.count; i++) {
        const SceneTexture *source = &scene->textures.items[i];
        world->textures.items[i] = packed_texture(packer, source, first_words);
        world->features |=
            source->kind == TEXTURE_IMAGE ? FEATURE_IMAGE_TEXTURES : FEATURE_SOLID_TEXTURES;
    }
    if (scene->backdrop.kind == BACKDROP_IMAGE) {
        const SceneTexture source = texture_of_bitmap(scene->backdrop.bitmap, true);
        world->constants.background.texture = (uint32_t)scene->textures.count;
        world->textures.items[scene->textures.count] = packed_texture(packer, &source, first_words);
    }
    return true;
}

static bool pack_srgb_table(Packer *packer) {
    float *table = array_extend(&packer->world->tables, 256, packer->error);
    for (int i = 0; table && i < 256; i++)
        table[i] = (float)srgb_to_linear(i / 255.0);
    return table != NULL;
}

bool pack_textures(Packer *packer) {
    uint32_t *first_words = ALLOCATE(uint32_t, packer->scene->bitmaps.count, packer->error);
    const bool packed = first_words && pack_bitmaps(packer, first_words) &&
                        pack_descriptions(packer, first_words) && pack_srgb_table(packer);
    free(first_words);
    return packed;
}
