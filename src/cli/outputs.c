#include "outputs.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The last dot of the file's name, or else its end.
static const char *extension(const char *path) {
    const char *dot = strrchr(file_name(path), '.');
    return dot ? dot : path + strlen(path);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool is_input(const char *path, const Arguments *arguments) {
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (is_same_file(path, arguments->operands.items[i]))
            return true;
    return arguments->environment.file && is_same_file(path, arguments->environment.file);
}

Path output_default(const char *source) {
    const char *name = file_name(source);
    Path path;
    snprintf(path.text, sizeof path.text, "out/%.*s.png", (int)(extension(name) - name), name);
    return path;
}

ExitCode output_verify(const char *path, const Arguments *arguments) {
    if (is_input(path, arguments))
        return usage_error("%s is an input; writing there would destroy it", path);
    rt_error error;
    return rt_image_check_path(path, &error) ? EXIT_DONE : library_error(&error);
}

Path output_partial(const char *path) {
    if (strcmp(path, "-") == 0)
        return (Path){"-"};
    const char *suffix = extension(path);
    const int stem = (int)(suffix - path);
    Path partial;
    snprintf(partial.text, sizeof partial.text, "%.*s.partial%s", stem, path, suffix);
    for (int number = 2; access(partial.text, F_OK) == 0; number++)
        snprintf(partial.text, sizeof partial.text, "%.*s.partial-%d%s", stem, path, number,
                 suffix);
    return partial;
}
