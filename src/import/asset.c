#include "import/asset.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

// Follows a path one name at a time. Unlike realpath(), it never looks at anything outside the
// trees, so its answer cannot depend on what exists there.
typedef struct {
    // Absolute and free of links, without a closing slash: the file system's root is "".
    char folder[PATH_MAX], root[PATH_MAX], here[PATH_MAX];
    char rest[PATH_MAX]; // What is left to follow.
    bool any_case;
    int links;
} Walk;

static bool is_within(const char *path, const char *tree) {
    const size_t length = strlen(tree);
    return strncmp(path, tree, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool is_inside(const Walk *walk) {
    return is_within(walk->here, walk->folder) || is_within(walk->here, walk->root);
}

static bool is_on_the_way_in(const Walk *walk) {
    return is_within(walk->folder, walk->here) || is_within(walk->root, walk->here);
}

static bool fail_outside(rt_error *error) {
    return fail(error, RT_ERROR_INPUT,
                "it is outside the folder tree that the model may read from; "
                "--asset-root widens the tree");
}

static bool resolve_folder(const char *folder, char resolved[PATH_MAX], rt_error *error) {
    if (!realpath(folder, resolved)) {
        error_set_system(error, errno);
        return fail_within(error, "folder %s", folder);
    }
    if (strcmp(resolved, "/") == 0)
        resolved[0] = '\0';
    return true;
}

static bool walk_start(Walk *walk, const ModelFile *model, rt_error *error) {
    const char *slash = strrchr(model->path, '/');
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - model->path) : 0,
             model->path);
    return resolve_folder(folder, walk->folder, error) &&
           resolve_folder(model->asset_root ? model->asset_root : folder, walk->root, error);
}

static void go_up(char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

// Makes `path`, which starts from where the walk is, the next thing to follow.
static bool follow_first(Walk *walk, const char *path, rt_error *error) {
    const size_t length = strlen(path), rest_size = strlen(walk->rest) + 1;
    if (length + rest_size > sizeof walk->rest)
        return fail_system(error, ENAMETOOLONG);
    memmove(walk->rest + length, walk->rest, rest_size);
    memcpy(walk->rest, path, length);
    if (path[0] == '/')
        walk->here[0] = '\0';
    return true;
}

// Of several spellings in the folder it takes the lowest, whatever order they are listed in.
static bool adopt_letter_case(Walk *walk, rt_error *error) {
    char *name = strrchr(walk->here, '/') + 1;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(name - walk->here), walk->here);
    DIR *listing = opendir(folder);
    if (!listing)
        return fail_system(error, errno);
    const size_t length = strlen(name);
    bool found = false;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (strcasecmp(entry->d_name, name) == 0 && (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, length);
            found = true;
        }
    closedir(listing);
    return true;
}

static bool go_down(Walk *walk, rt_error *error) {
    if (!is_inside(walk))
        return is_on_the_way_in(walk) || fail_outside(error);
    struct stat status;
    if (walk->any_case && lstat(walk->here, &status) != 0 && !adopt_letter_case(walk, error))
        return false;

    char target[PATH_MAX];
    const ssize_t length = readlink(walk->here, target, sizeof target - 1);
    if (length < 0)
        return errno == EINVAL || fail_system(error, errno); // EINVAL: there, and not a link.
    if (++walk->links > MAX_LINKS)
        return fail_system(error, ELOOP);
    target[length] = '\0';
    go_up(walk->here);
    return follow_first(walk, target, error);
}

static bool take_step(Walk *walk, rt_error *error) {
    const char *name = walk->rest + strspn(walk->rest, "/");
    const size_t length = strcspn(name, "/"), used = strlen(walk->here);
    const bool only_dots = length <= 2 && strspn(name, ".") == length;
    if (!only_dots) {
        if (used + length + 2 > sizeof walk->here)
            return fail_system(error, ENAMETOOLONG);
        snprintf(walk->here + used, length + 2, "/%.*s", (int)length, name);
    } else if (length == 2) {
        go_up(walk->here);
    }
    memmove(walk->rest, name + length, strlen(name + length) + 1);
    return only_dots || go_down(walk, error);
}

// Leaves the path of a regular file in walk->here.
static bool walk_to(Walk *walk, const char from[PATH_MAX], const char *name, rt_error *error) {
    const size_t scheme = strcspn(name, ":/\\");
    if (scheme > 0 && name[scheme] == ':' && strspn(name + scheme + 1, "/\\") > 0)
        return scheme == 1 ? fail_outside(error) // A Windows drive.
                           : fail(error, RT_ERROR_INPUT, "it is a URL; only local files are read");

    memcpy(walk->here, from, sizeof walk->here);
    walk->rest[0] = '\0';
    walk->links = 0;
    if (!follow_first(walk, name, error))
        return false;
    while (walk->rest[0])
        if (!take_step(walk, error))
            return false;
    if (!is_inside(walk))
        return fail_outside(error);

    // Merely opening a device can have effects.
    struct stat status;
    return (lstat(walk->here, &status) == 0 && S_ISREG(status.st_mode)) ||
           fail(error, RT_ERROR_IO, "not a regular file");
}

bool asset_find(const ModelFile *model, const char *name, char found[PATH_MAX], rt_error *error) {
    Walk walk = {0};
    if (!walk_start(&walk, model, error) || !walk_to(&walk, walk.folder, name, error))
        return fail_within(error, "cannot read %s", name);
    memcpy(found, walk.here, sizeof walk.here);
    return true;
}

// Tries one more place after a failure. The first error is the one that explains.
static bool try_also(Walk *walk, const char *from, const char *path, rt_error *error) {
    rt_error cause;
    if (error->status == RT_ERROR_MEMORY)
        return false;
    if (walk_to(walk, from, path, &cause))
        return true;
    if (cause.status == RT_ERROR_MEMORY)
        *error = cause;
    return false;
}

static bool try_tails(Walk *walk, const char *from, const char *path, rt_error *error) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (try_also(walk, from, slash + 1, error))
            return true;
    return false;
}

static bool search_from(Walk *walk, const char *beside, const char *path, rt_error *error) {
    if (walk_to(walk, beside, path, error) || try_tails(walk, beside, path, error))
        return true;
    return strcmp(beside, walk->folder) != 0 && (try_also(walk, walk->folder, path, error) ||
                                                 try_tails(walk, walk->folder, path, error));
}

bool asset_search(const ModelFile *model, const char *referrer, const char *name,
                  char found[PATH_MAX], rt_error *error) {
    char path[PATH_MAX], beside[PATH_MAX];
    snprintf(path, sizeof path, "%s", name);
    for (char *backslash = strchr(path, '\\'); backslash; backslash = strchr(backslash, '\\'))
        *backslash = '/';
    Walk walk = {.any_case = true};
    if (!walk_start(&walk, model, error))
        return false;
    snprintf(beside, sizeof beside, "%s", referrer ? referrer : walk.folder);
    if (referrer)
        go_up(beside);

    if (!search_from(&walk, beside, path, error))
        return fail_within(error, "cannot read %s", name);
    memcpy(found, walk.here, sizeof walk.here);
    return true;
}
