#include "plan.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "subject.h"

// A file that the command reads or writes.
typedef struct {
    bool is_input;
    Picture picture; // For an output.
    char path[];     // Resolved, so that a file has only one.
} Claim;

Words plan_sources(const Arguments *arguments) {
    static const char *only_default[] = {DEFAULT_SCENE};
    return arguments->operands.count ? arguments->operands : (Words){only_default, 1};
}

uint32_t plan_frames(const Arguments *arguments) {
    return arguments->turntable.given ? (uint32_t)arguments->turntable.value : 1;
}

rt_plan plan_for_picture(const Arguments *arguments, Picture picture, Path *checkpoint) {
    if (arguments->checkpoint)
        *checkpoint = output_path(arguments->checkpoint, picture);
    return (rt_plan){
        .seconds = arguments->time.value,
        .noise = arguments->noise.value,
        .shard = arguments->shard.index,
        .shard_count = arguments->shard.count,
        .checkpoint = arguments->checkpoint ? checkpoint->text : NULL,
        .checkpoint_seconds = arguments->checkpoint_every.value,
    };
}

static bool has_format(const char *path, const char *extension) {
    const char *dot = strcmp(path, "-") ? strrchr(path, '.') : ".ppm";
    return dot && strcasecmp(dot, extension) == 0;
}

// How many outputs have it.
static size_t writes_format(const Arguments *arguments, const char *extension) {
    const Words patterns = output_patterns(arguments);
    size_t count = 0;
    for (size_t i = 0; i < patterns.count; i++)
        count += has_format(patterns.items[i], extension);
    return count;
}

static ExitCode check_long_render(const Arguments *arguments) {
    if (arguments->checkpoint && !has_format(arguments->checkpoint, ".exr"))
        return usage_error("--checkpoint needs an .exr file, not '%s'", arguments->checkpoint);
    if (arguments->checkpoint_every.given && !arguments->checkpoint)
        return usage_error("--checkpoint-every needs --checkpoint");
    if (!arguments->shard.count)
        return EXIT_DONE;
    if (writes_format(arguments, ".exr") < output_patterns(arguments).count)
        return usage_error("--shard writes only .exr; 'rt merge' makes the other formats");
    if (arguments->time.given || arguments->noise.given)
        return usage_error("--shard divides --spp, so it cannot go with --time or --noise");
    if (arguments->denoise)
        return usage_error("--denoise needs the whole picture, so it cannot go with --shard");
    if (arguments->background.kind == BACKGROUND_COLOR)
        return usage_error("give --shard '--background transparent', and 'rt merge' the colour");
    return EXIT_DONE;
}

static ExitCode check_formats(const Arguments *arguments) {
    if (arguments->ascii && !writes_format(arguments, ".ppm"))
        return usage_error("--ascii needs a .ppm output, or '-o -'");
    if (arguments->passes && !writes_format(arguments, ".exr"))
        return usage_error("--aov needs an .exr output");
    if (arguments->background.kind == BACKGROUND_TRANSPARENT && !writes_format(arguments, ".png") &&
        !writes_format(arguments, ".exr"))
        return usage_error("--background transparent needs a .png or .exr output");
    return EXIT_DONE;
}

static int compare_claims(const void *a, const void *b) {
    return strcmp(((const Claim *)a)->path, ((const Claim *)b)->path);
}

static ExitCode refuse(const char *path, const Claim *first, Picture second) {
    if (first->is_input)
        return usage_error("%s is an input; writing there would destroy it", path);
    if (first->picture.source != second.source)
        return usage_error("%s and %s would both be written to %s; each input needs a {name} of "
                           "its own in that path",
                           first->picture.source, second.source, path);
    if (first->picture.frame != second.frame)
        return usage_error("every view would be written to %s; put {frame} in that path", path);
    return usage_error("%s is named twice as an output", path);
}

// `claims` is a tree for tsearch(). `picture` is NULL for an input.
static ExitCode claim(void **claims, const char *path, const Picture *picture) {
    const Path resolved = path_resolve(path);
    const size_t size = strlen(resolved.text) + 1;
    Claim *added = malloc(sizeof *added + size);
    if (!added)
        return failure("out of memory");
    *added = (Claim){.is_input = !picture, .picture = picture ? *picture : (Picture){0}};
    memcpy(added->path, resolved.text, size);

    Claim *const *found = tsearch(added, claims, compare_claims);
    if (found && *found == added)
        return EXIT_DONE;
    free(added);
    if (!found)
        return failure("out of memory");
    return picture ? refuse(path, *found, *picture) : EXIT_DONE;
}

static ExitCode claim_inputs(void **claims, const Arguments *arguments) {
    const char *environment = arguments->environment.file;
    ExitCode code = environment ? claim(claims, environment, NULL) : EXIT_DONE;
    for (size_t i = 0; i < arguments->operands.count && code == EXIT_DONE; i++)
        code = claim(claims, arguments->operands.items[i], NULL);
    return code;
}

static ExitCode claim_output(void **claims, const char *path, const Picture *picture) {
    const ExitCode code = path_is_stream(path) ? EXIT_DONE : claim(claims, path, picture);
    rt_error error;
    return code != EXIT_DONE || rt_image_check_path(path, &error) ? code : library_error(&error);
}

static ExitCode claim_views(void **claims, const char *source, const Arguments *arguments) {
    const Words patterns = output_patterns(arguments);
    const size_t count = patterns.count + (arguments->checkpoint != NULL);
    ExitCode code = EXIT_DONE;
    for (Picture picture = {source, 0}; picture.frame < plan_frames(arguments); picture.frame++)
        for (size_t i = 0; i < count && code == EXIT_DONE; i++) {
            const char *pattern = i < patterns.count ? patterns.items[i] : arguments->checkpoint;
            const Path path = output_path(pattern, picture);
            code = claim_output(claims, path.text, &picture);
        }
    return code;
}

ExitCode plan_check(const Arguments *arguments) {
    if (check_long_render(arguments) != EXIT_DONE)
        return EXIT_USAGE;
    const Words sources = plan_sources(arguments);
    void *claims = NULL;
    ExitCode code = claim_inputs(&claims, arguments);
    for (size_t i = 0; i < sources.count && code == EXIT_DONE; i++)
        code = claim_views(&claims, sources.items[i], arguments);
    tdestroy(claims, free);
    return code == EXIT_DONE ? check_formats(arguments) : code;
}

ExitCode plan_check_plain(const Arguments *arguments) {
    void *claims = NULL;
    ExitCode code = claim_inputs(&claims, arguments);
    for (size_t i = 0; i < arguments->outputs.count && code == EXIT_DONE; i++)
        code = claim_output(&claims, arguments->outputs.items[i], &(Picture){0});
    tdestroy(claims, free);
    return code == EXIT_DONE ? check_formats(arguments) : code;
}
