#include "claims.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool is_input;
    Picture picture; // For an output.
    char path[];     // Resolved, so that a file has only one.
} Claim;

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

// `picture` is NULL for an input.
static ExitCode claim(Claims *claims, const char *path, const Picture *picture) {
    const Path resolved = path_resolve(path);
    const size_t size = strlen(resolved.text) + 1;
    Claim *added = malloc(sizeof *added + size);
    if (!added)
        return failure("out of memory");
    *added = (Claim){.is_input = !picture, .picture = picture ? *picture : (Picture){0}};
    memcpy(added->path, resolved.text, size);

    Claim *const *found = tsearch(added, &claims->tree, compare_claims);
    if (found && *found == added)
        return EXIT_DONE;
    free(added);
    if (!found)
        return failure("out of memory");
    return picture ? refuse(path, *found, *picture) : EXIT_DONE;
}

ExitCode claim_inputs(Claims *claims, const Arguments *arguments) {
    const char *environment = arguments->environment.file;
    ExitCode code = environment ? claim(claims, environment, NULL) : EXIT_DONE;
    for (size_t i = 0; i < arguments->operands.count && code == EXIT_DONE; i++)
        code = claim(claims, arguments->operands.items[i], NULL);
    return code;
}

ExitCode claim_output(Claims *claims, const char *path, Picture picture) {
    const ExitCode code = path_is_stream(path) ? EXIT_DONE : claim(claims, path, &picture);
    rt_error error;
    return code != EXIT_DONE || rt_image_check_path(path, &error) ? code : library_error(&error);
}

void claims_free(Claims *claims) {
    tdestroy(claims->tree, free);
}
