#include "outputs.h"

#include <stdio.h>
#include <stdlib.h>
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

// What does not fit is left out. No file has a name that long, so saving will say so.
static void append(Path *path, const char *text, size_t length) {
    const size_t used = strlen(path->text);
    snprintf(path->text + used, sizeof path->text - used, "%.*s", (int)length, text);
}

static bool skip(const char **text, const char *start) {
    const bool found = strncmp(*text, start, strlen(start)) == 0;
    *text += found ? strlen(start) : 0;
    return found;
}

Words output_patterns(const Arguments *arguments) {
    static const char *defaults[] = {"out/{name}.png", "out/{name}-{frame}.png"};
    return arguments->outputs.count ? arguments->outputs
                                    : (Words){&defaults[arguments->turntable.given], 1};
}

Path output_path(const char *pattern, Picture picture) {
    const char *name = file_name(picture.source);
    char frame[16];
    snprintf(frame, sizeof frame, "%04u", picture.frame);
    Path path = {""};
    while (*pattern) {
        if (skip(&pattern, "{name}"))
            append(&path, name, (size_t)(extension(name) - name));
        else if (skip(&pattern, "{frame}"))
            append(&path, frame, strlen(frame));
        else
            append(&path, pattern++, 1);
    }
    return path;
}

bool path_is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

bool outputs_include_stream(const Arguments *arguments) {
    for (size_t i = 0; i < arguments->outputs.count; i++)
        if (path_is_stream(arguments->outputs.items[i]))
            return true;
    return false;
}

bool outputs_include_stdout(const Arguments *arguments) {
    for (size_t i = 0; i < arguments->outputs.count; i++)
        if (strcmp(arguments->outputs.items[i], "-") == 0)
            return true;
    return false;
}

static Path path_enter(Path folder, const char *name, size_t length) {
    Path path = folder, real;
    append(&path, "/", 1);
    append(&path, name, length);
    if (realpath(path.text, real.text))
        return real;
    // A folder that is yet to be made is no link.
    if (strcmp(file_name(path.text), "..") == 0) {
        char *slash = strrchr(folder.text, '/');
        if (slash)
            *slash = '\0';
        return folder;
    }
    return length == 0 || strcmp(file_name(path.text), ".") == 0 ? folder : path;
}

Path path_resolve(const char *path) {
    Path resolved = {"/"};
    if (path[0] != '/' && !getcwd(resolved.text, sizeof resolved.text))
        resolved = (Path){"/"};
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        resolved = path_enter(resolved, path, length);
    }
    return resolved;
}

Path output_partial(const char *path) {
    Path partial = {""};
    if (path_is_stream(path)) {
        append(&partial, path, strlen(path));
        return partial;
    }
    const char *suffix = extension(path);
    const int stem = (int)(suffix - path);
    snprintf(partial.text, sizeof partial.text, "%.*s.partial%s", stem, path, suffix);
    for (int number = 2; access(partial.text, F_OK) == 0; number++)
        snprintf(partial.text, sizeof partial.text, "%.*s.partial-%d%s", stem, path, number,
                 suffix);
    return partial;
}
