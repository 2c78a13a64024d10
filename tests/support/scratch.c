#include "support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "support/check.h"

static char *folder;
static ARRAY(char *) paths;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!folder) {
        static char pattern[] = "/tmp/rt-test-XXXXXX";
        folder = mkdtemp(pattern);
        if (!folder)
            fail_msg("cannot create %s", pattern);
        atexit(remove_folder);
    }
    rt_error error;
    char **path = array_push(&paths, &error);
    assert_ok(path, error);
    assert_true(asprintf(path, "%s/%s", folder, name) > 0);
    for (char *slash = *path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(*path, 0700);
        *slash = '/';
    }
    return *path;
}

const char *scratch_write(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_write_text(const char *name, const char *text) {
    return scratch_write(name, text, strlen(text));
}
