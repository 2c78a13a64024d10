#include "plan.h"

#include <string.h>
#include <strings.h>

#include "claims.h"
#include "subject.h"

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
    if (arguments->exposure.given || arguments->ascii)
        return usage_error("a shard holds linear light, so give %s to 'rt merge'",
                           arguments->ascii ? "--ascii" : "--exposure");
    return EXIT_DONE;
}

// A shard keeps its tone map for 'rt merge'.
static void warn_of_idle_options(const Arguments *arguments) {
    const size_t linear = writes_format(arguments, ".exr") + writes_format(arguments, ".pfm") +
                          writes_format(arguments, ".hdr");
    if (linear < output_patterns(arguments).count || arguments->shard.count)
        return;
    if (arguments->exposure.given)
        warning("--exposure has no effect without a .png or .ppm output");
    if (arguments->tonemap.given)
        warning("--tonemap has no effect without a .png or .ppm output");
}

static ExitCode check_formats(const Arguments *arguments) {
    if (arguments->ascii && !writes_format(arguments, ".ppm"))
        return usage_error("--ascii needs a .ppm output, or '-o -'");
    if (arguments->passes && !writes_format(arguments, ".exr"))
        return usage_error("--aov needs an .exr output");
    if (arguments->background.kind == BACKGROUND_TRANSPARENT && !writes_format(arguments, ".png") &&
        !writes_format(arguments, ".exr"))
        return usage_error("--background transparent needs a .png or .exr output");
    warn_of_idle_options(arguments);
    return EXIT_DONE;
}

static ExitCode claim_views(Claims *claims, const char *source, const Arguments *arguments) {
    const Words patterns = output_patterns(arguments);
    const size_t count = patterns.count + (arguments->checkpoint != NULL);
    ExitCode code = EXIT_DONE;
    for (Picture picture = {source, 0}; picture.frame < plan_frames(arguments); picture.frame++)
        for (size_t i = 0; i < count && code == EXIT_DONE; i++) {
            const char *pattern = i < patterns.count ? patterns.items[i] : arguments->checkpoint;
            const Path path = output_path(pattern, picture);
            code = claim_output(claims, path.text, picture);
        }
    return code;
}

ExitCode plan_check(const Arguments *arguments) {
    if (check_long_render(arguments) != EXIT_DONE)
        return EXIT_USAGE;
    const Words sources = plan_sources(arguments);
    Claims claims = {0};
    ExitCode code = claim_inputs(&claims, arguments);
    for (size_t i = 0; i < sources.count && code == EXIT_DONE; i++)
        code = claim_views(&claims, sources.items[i], arguments);
    claims_free(&claims);
    return code == EXIT_DONE ? check_formats(arguments) : code;
}

ExitCode plan_check_plain(const Arguments *arguments) {
    Claims claims = {0};
    ExitCode code = claim_inputs(&claims, arguments);
    for (size_t i = 0; i < arguments->outputs.count && code == EXIT_DONE; i++)
        code = claim_output(&claims, arguments->outputs.items[i], (Picture){0});
    claims_free(&claims);
    return code == EXIT_DONE ? check_formats(arguments) : code;
}
