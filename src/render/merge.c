// rt_merge(). It reads the parts' records to put them in order, then adds one part at a time.
#include <stdio.h>

#include "render/develop.h"
#include "render/reel_file.h"

typedef struct {
    const char *path;
    uint32_t shard;
} Part;

typedef struct {
    Part *parts;
    size_t count;
    const char *model_path; // The part that the others are compared with.
    Recipe model;
    Reel total;
    uint32_t threads;
} Merge;

static bool check_whole(const ReelFile *file, rt_error *error) {
    const Recipe *recipe = &file->reel.recipe;
    if (file->keep == KEEP_PICTURE || recipe->shard_count == 0)
        return fail(error, RT_ERROR_INPUT, "it is not a shard");
    FOR_EACH_EXPOSURE (const Exposure *, exposure, &file->reel)
        if (!exposure_is_full(exposure))
            return fail(error, RT_ERROR_INPUT, "shard %u/%u is unfinished, at %u of %u samples",
                        recipe->shard, recipe->shard_count, exposure_spp(exposure),
                        exposure->end_sample - exposure->first_sample);
    return true;
}

static bool check_belongs(Merge *merge, const Recipe *recipe, const char *path, rt_error *error) {
    if (!merge->model_path) {
        merge->model_path = path;
        merge->model = *recipe;
    }
    return recipe_check_same(recipe, &merge->model, error) ||
           fail_within(error, "it is of another render than %s", merge->model_path);
}

static bool add_films(Merge *merge, ReelFile *file, rt_error *error) {
    if (!reel_file_read_films(file, merge->threads, error))
        return false;
    if (file->reel.recipe.shard == 0) {
        Recipe whole = file->reel.recipe;
        whole.shard_count = 0;
        merge->total = reel_create(&whole);
        merge->total.finished = true;
        if (!reel_allocate(&merge->total, error))
            return false;
    }
    const rt_settings *settings = &merge->model.settings;
    FOR_EACH_EXPOSURE (Exposure *, exposure, &merge->total) {
        const Exposure *part = &file->reel.exposures[exposure - merge->total.exposures];
        const Film film = exposure->film;
        for (size_t i = 0; i < reel_pixel_count(&merge->total); i++) {
            const FilmPixel pixel =
                film_add((FilmPixel){film.sums[i], film.carries[i]}, part->film.sums[i]);
            film.sums[i] = pixel.sum;
            film.carries[i] = pixel.carry;
        }
        exposure->schedule = schedule_empty(settings->width, settings->height, part->end_sample);
    }
    return true;
}

// Checks a part, and then either notes its number or adds it.
static bool visit(Merge *merge, Part *part, bool adding, rt_error *error) {
    ReelFile file;
    bool ok = reel_file_open(&file, part->path, error) && check_whole(&file, error) &&
              check_belongs(merge, &file.reel.recipe, part->path, error);
    if (ok && adding)
        ok = part->shard == file.reel.recipe.shard
                 ? add_films(merge, &file, error)
                 : fail(error, RT_ERROR_INPUT, "it was replaced meanwhile");
    part->shard = file.reel.recipe.shard;
    reel_file_close(&file);
    return ok ||
           (error->status != RT_ERROR_IO && fail_within(error, "cannot merge %s", part->path));
}

static bool visit_all(Merge *merge, bool adding, rt_error *error) {
    for (size_t i = 0; i < merge->count; i++)
        if (!visit(merge, &merge->parts[i], adding, error))
            return false;
    return true;
}

static int compare_parts(const void *a, const void *b) {
    const uint32_t first = ((const Part *)a)->shard, second = ((const Part *)b)->shard;
    return (first > second) - (first < second);
}

static bool fail_missing(const Merge *merge, rt_error *error) {
    enum { MOST_NAMED = 16 };
    const uint32_t all = merge->model.shard_count, missing = all - (uint32_t)merge->count;
    char names[MOST_NAMED * 32] = "";
    size_t length = 0, next = 0;
    for (uint32_t shard = 0, named = 0; shard < all && named < MOST_NAMED; shard++) {
        if (next < merge->count && merge->parts[next].shard == shard)
            next++;
        else
            length += (size_t)snprintf(names + length, sizeof names - length, "%s%u/%u",
                                       named++ ? ", " : "", shard, all);
    }
    return fail(error, RT_ERROR_INPUT, "cannot merge: %u of %u shards %s missing: %s%s", missing,
                all, missing == 1 ? "is" : "are", names, missing > MOST_NAMED ? ", ..." : "");
}

static bool put_in_order(Merge *merge, rt_error *error) {
    const Part *parts = merge->parts;
    qsort(merge->parts, merge->count, sizeof *parts, compare_parts);
    for (size_t i = 1; i < merge->count; i++)
        if (parts[i].shard == parts[i - 1].shard)
            return fail(error, RT_ERROR_INPUT,
                        "cannot merge %s: it is a duplicate of %s, shard %u/%u", parts[i].path,
                        parts[i - 1].path, parts[i].shard, merge->model.shard_count);
    return merge->count == merge->model.shard_count || fail_missing(merge, error);
}

rt_image *rt_merge(const char *const *paths, size_t count, uint32_t threads, rt_settings *settings,
                   rt_error *error) {
    if (count == 0) {
        error_set(error, RT_ERROR_ARGUMENT, "there are no shards to merge");
        return NULL;
    }
    Merge merge = {.parts = ALLOCATE(Part, count, error), .count = count, .threads = threads};
    if (!merge.parts)
        return NULL;
    for (size_t i = 0; i < count; i++)
        merge.parts[i].path = paths[i];
    rt_image *image = NULL;
    if (visit_all(&merge, false, error) && put_in_order(&merge, error) &&
        visit_all(&merge, true, error))
        image = develop_last(&merge.total, KEEP_PICTURE, threads, error);
    if (image && settings)
        *settings = merge.total.recipe.settings;
    reel_free(&merge.total);
    free(merge.parts);
    return image;
}
