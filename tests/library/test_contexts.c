// A long-lived program: many rounds on one device, and several contexts at once.
#include <dirent.h>
#include <malloc.h>
#include <pthread.h>

#include "library/render_once.h"
#include "support/check.h"
#include "support/devices.h"

// The validation layer's own tables grow during the first few hundred rounds.
enum { WARM_UP_ROUNDS = 500, ROUNDS = 1000, SIDE = 8 };

// The sanitizers replace the allocator, and define this.
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t heap_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static int open_files(void) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        fail_msg("cannot list the open files");
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static rt_image *load_and_render(rt_device *device, const char *source, rt_error *error) {
    rt_scene *scene = rt_scene_load(source, NULL, error);
    rt_image *image = scene ? render_once(device, scene, SIDE, 1, error) : NULL;
    rt_scene_destroy(scene);
    return image;
}

static bool repeats(rt_device *device, const char *source, const rt_image *expected, int rounds,
                    rt_error *error) {
    bool same = true;
    for (int round = 0; same && round < rounds; round++) {
        rt_image *image = load_and_render(device, source, error);
        same = image && (same_bytes(image, expected) ||
                         fail(error, RT_ERROR_DEVICE, "round %d gave another picture", round));
        rt_image_destroy(image);
    }
    return same;
}

static void check_flat(rt_device *device) {
    const char *source = SOURCE_DIR "/scenes/three-spheres.json";
    rt_error error;
    rt_image *first = load_and_render(device, source, &error);
    assert_ok(first, error);
    assert_ok(repeats(device, source, first, WARM_UP_ROUNDS, &error), error);

    const int files = open_files();
    const size_t bytes = heap_bytes();
    assert_true(bytes > 0);
    assert_ok(repeats(device, source, first, ROUNDS, &error), error);
    // The smallest block that malloc gives, lost once a round, would be twice as much.
    assert_in_range(heap_bytes(), 0, bytes + (size_t)16 * ROUNDS);
    assert_int_equal(open_files(), files);
    rt_image_destroy(first);
    rt_device_destroy(device);
}

static void memory_stays_flat_on_the_cpu(void **state) {
    (void)state;
    check_flat(open_cpu_device(2));
}

static void memory_stays_flat_on_vulkan(void **state) {
    (void)state;
    check_flat(open_vulkan_device());
}

typedef struct {
    const char *source;
    rt_device *device;
    rt_image *alone;
    rt_error error;
    bool same;
} Context;

static void *run_context(void *argument) {
    Context *context = argument;
    context->same = repeats(context->device, context->source, context->alone, 50, &context->error);
    return NULL;
}

static void check_side_by_side(rt_device *first, rt_device *second) {
    Context contexts[2] = {{"sphere", .device = first}, {"diffuse", .device = second}};
    pthread_t threads[2];
    for (Context *context = contexts; context < contexts + 2; context++) {
        context->alone = load_and_render(context->device, context->source, &context->error);
        assert_ok(context->alone, context->error);
    }
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_context, &contexts[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        assert_ok(contexts[i].same, contexts[i].error);
        rt_image_destroy(contexts[i].alone);
        rt_device_destroy(contexts[i].device);
    }
}

static void two_threads_get_what_each_gets_alone(void **state) {
    (void)state;
    check_side_by_side(open_cpu_device(2), open_cpu_device(2));
    check_side_by_side(open_vulkan_device(), open_vulkan_device());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_stays_flat_on_the_cpu),
        cmocka_unit_test(memory_stays_flat_on_vulkan),
        cmocka_unit_test(two_threads_get_what_each_gets_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
