// Fails each allocation of a small render in turn, in rt and in its libraries. The result must be
// an error that says so, or else the right picture. A sanitized build also finds any leak.
#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "robustness/small_render.h"
#include "support/check.h"
#include "support/images.h"
#include "support/scratch.h"
#include "support/shell.h"

// ---- The allocator

// These are called before a sanitizer is ready.
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))
#define REPLACES_LIBC UNCHECKED __attribute__((visibility("default")))

// The sanitizer's function if there is one, else the C library's.
#define DECLARE_REAL(name)                                                                         \
    extern __typeof__(name) __libc_##name, __interceptor_##name __attribute__((weak))
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)
DECLARE_REAL(malloc);
DECLARE_REAL(calloc);
DECLARE_REAL(realloc);

// The allocation that brings this to 0 fails.
static long countdown;

UNCHECKED static bool fails_now(void) {
    if (countdown <= 0 || __atomic_sub_fetch(&countdown, 1, __ATOMIC_RELAXED) != 0)
        return false;
    errno = ENOMEM;
    return true;
}

REPLACES_LIBC void *malloc(size_t size) {
    return fails_now() ? NULL : REAL(malloc)(size);
}

REPLACES_LIBC void *calloc(size_t nmemb, size_t size) {
    return fails_now() ? NULL : REAL(calloc)(nmemb, size);
}

REPLACES_LIBC void *realloc(void *ptr, size_t size) {
    return fails_now() ? NULL : REAL(realloc)(ptr, size);
}

// Jansson cannot survive a failure to double its token buffer; json_parse() sees to room for that.
static void *jansson_malloc(size_t size) {
    const bool may_be_token_buffer = size >= 32 && (size & (size - 1)) == 0;
    return may_be_token_buffer ? REAL(malloc)(size) : malloc(size);
}

// ---- The tests

static int lowest_free_descriptor(void) {
    const int descriptor = dup(STDIN_FILENO);
    close(descriptor);
    return descriptor;
}

// Makes a picture of `source`, and saves it.
typedef bool Work(const char *source, const char *output, SmallPicture *picture, rt_error *error);

static void fail_each_allocation_of(Work *work, const char *source, const char *output_name) {
    const char *output = scratch_path(output_name);
    SmallPicture expected, picture;
    rt_error error;
    assert_ok(work(source, output, &expected, &error), error);
    const Bytes saved = must_read(output);
    const int descriptor = lowest_free_descriptor();

    long number = 0;
    for (bool reached = true; reached;) {
        error = (rt_error){0};
        countdown = ++number;
        const bool done = work(source, output, &picture, &error);
        reached = countdown <= 0;
        countdown = 0;
        if (!done && (error.status != RT_ERROR_MEMORY || !strstr(error.message, "memory")))
            fail_msg("%s, allocation %ld: %s", source, number, error.message);
        if (done && !small_pictures_equal(&picture, &expected))
            fail_msg("%s, allocation %ld: another picture", source, number);
        assert_file_holds(output, saved);
        assert_int_equal(lowest_free_descriptor(), descriptor);
    }
    assert_true(number > 20);
    free(saved.data);
}

static bool render(const char *source, const char *output, SmallPicture *picture, rt_error *error) {
    return small_render(source, RT_BACKEND_CPU, output, picture, error);
}

static void fail_each_allocation(const char *source, const char *output_name) {
    fail_each_allocation_of(render, source, output_name);
}

static void scene_files(void **state) {
    (void)state;
    fail_each_allocation(SEED("shapes.json"), "out.png");
    fail_each_allocation(SEED("models.json"), "out.ppm");
}

static void gltf_files(void **state) {
    (void)state;
    fail_each_allocation(SEED("materials.glb"), "out.pfm");
    fail_each_allocation(SEED("poses.gltf"), "out.pfm");
    fail_each_allocation(SEED("meshopt.glb"), "out.pfm");
    fail_each_allocation(SEED("draco.glb"), "out.pfm");
}

static void polygon_files(void **state) {
    (void)state;
    fail_each_allocation(SEED("polygons.obj"), "out.hdr");
    fail_each_allocation(SEED("text.ply"), "out.exr");
    fail_each_allocation(SEED("text.stl"), "out.pfm");
}

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"

// Each of these is found only by listing a folder, which allocates.
static void files_named_in_another_letter_case(void **state) {
    (void)state;
    scratch_write_text("parts/red.mtl", "newmtl a\nmap_Kd old/maps/RED.PPM\n");
    scratch_write_text("maps/red.ppm", "P3 1 1 255 255 0 0\n");
    fail_each_allocation(scratch_write_text("named.obj", "mtllib PARTS/red.mtl\n" TRIANGLE),
                         "out.pfm");
    scratch_write_text("namesake.MTL", "newmtl a\nKd 1 0 0\n");
    fail_each_allocation(scratch_write_text("namesake.obj", TRIANGLE), "out.pfm");
}

static void textures_in_every_format(void **state) {
    (void)state;
    // Not lossless WebP: libwebp 1.2 crashes if it cannot allocate its Huffman tables.
    const char *const names[] = {"small.jpg", "lossy.webp", "small.bmp", "runs.tga", "small.exr"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[256];
        snprintf(path, sizeof path, SEED("%s"), names[i]);
        const Bytes image = must_read(path);
        scratch_write("texture", image.data, image.size);
        free(image.data);
        scratch_write_text("textured.mtl", "newmtl a\nmap_Kd texture\n");
        fail_each_allocation(scratch_write_text("textured.obj", TRIANGLE), "out.pfm");
    }
}

static bool merge(const char *shard, const char *output, SmallPicture *picture, rt_error *error) {
    return small_picture_save(rt_merge(&shard, 1, 1, NULL, error), output, picture, error);
}

// A checkpoint is read in the same way.
static void a_shard_with_every_film(void **state) {
    (void)state;
    shell_ok("rt sphere --backend cpu --width 8 --height 8 --spp 1 --background transparent "
             "--ground --aov depth,normal,albedo,id --shard 0/1 -o shard.exr");
    fail_each_allocation_of(merge, scratch_path("shard.exr"), "out.exr");
}

int main(void) {
    json_set_alloc_funcs(jansson_malloc, free);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scene_files),
        cmocka_unit_test(gltf_files),
        cmocka_unit_test(polygon_files),
        cmocka_unit_test(files_named_in_another_letter_case),
        cmocka_unit_test(textures_in_every_format),
        cmocka_unit_test(a_shard_with_every_film),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
