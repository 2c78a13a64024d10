#include "image/exr_main_library.h"

#include <ImfCRgbaFile.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "image/exr_core.h"

#define FUNCTIONS(X)                                                                               \
    X(ImfOpenInputFile)                                                                            \
    X(ImfCloseInputFile)                                                                           \
    X(ImfInputHeader)                                                                              \
    X(ImfHeaderDataWindow)                                                                         \
    X(ImfInputSetFrameBuffer)                                                                      \
    X(ImfInputReadPixels)

typedef struct {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
} Library;

// It stays loaded: it has threads and destructors of its own.
static bool open_library(Library *library, rt_error *error) {
    void *handle = dlopen(OPENEXR_SONAME, RTLD_LAZY | RTLD_LOCAL);
#define FIND(name) &&(library->name = (__typeof__(name) *)dlsym(handle, #name))
    return (handle FUNCTIONS(FIND)) ||
           fail(error, RT_ERROR_INPUT, "this coding needs the OpenEXR library: %s", dlerror());
}

static void convert_pixels(const ImfRgba *pixels, Bitmap *bitmap) {
    for (size_t i = 0; i < (size_t)bitmap->width * bitmap->height; i++) {
        bitmap->rgb[3 * i] = imath_half_to_float(pixels[i].r);
        bitmap->rgb[3 * i + 1] = imath_half_to_float(pixels[i].g);
        bitmap->rgb[3 * i + 2] = imath_half_to_float(pixels[i].b);
        if (bitmap->alpha)
            bitmap->alpha[i] = imath_half_to_float(pixels[i].a);
    }
}

static bool read_pixels(const Library *library, ImfInputFile *file, ImfRgba *pixels,
                        const Bitmap *bitmap) {
    int left, top, right, bottom;
    library->ImfHeaderDataWindow(library->ImfInputHeader(file), &left, &top, &right, &bottom);
    const int64_t width = (int64_t)right - left + 1, height = (int64_t)bottom - top + 1;
    // The library wants the address of pixel (0, 0), wherever the data window starts.
    ImfRgba *origin = pixels - (top * width + left);
    return width == bitmap->width && height == bitmap->height &&
           library->ImfInputSetFrameBuffer(file, origin, 1, bitmap->width) &&
           library->ImfInputReadPixels(file, top, bottom);
}

static bool decode_path(const Library *library, const char *path, Bitmap *bitmap, rt_error *error) {
    ImfRgba *pixels = ALLOCATE(ImfRgba, (size_t)bitmap->width * bitmap->height, error);
    if (!pixels)
        return false;
    ImfInputFile *file = library->ImfOpenInputFile(path);
    const bool decoded = file && read_pixels(library, file, pixels, bitmap);
    if (file)
        library->ImfCloseInputFile(file);
    if (decoded)
        convert_pixels(pixels, bitmap);
    free(pixels);
    // The library's own message is in a buffer that all threads share.
    return decoded || fail(error, RT_ERROR_INPUT, "the data is damaged");
}

bool exr_main_library_decode(const uint8_t *data, size_t size, Bitmap *bitmap, rt_error *error) {
    Library library;
    if (!open_library(&library, error))
        return false;
    // The C interface reads only from a path.
    const int copy = memfd_create("exr", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
    const bool decoded =
        copy >= 0 && write(copy, data, size) == (ssize_t)size
            ? decode_path(&library, path, bitmap, error)
            : fail(error, RT_ERROR_MEMORY, "cannot copy the data: %s", strerror(errno));
    if (copy >= 0)
        close(copy);
    return decoded;
}
