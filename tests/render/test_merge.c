#include <stdio.h>

#include "rig.h"
#include "support/picture.h"

static const char *save_shard(Rig *rig, const char *stem, uint32_t shard, uint32_t count) {
    char name[64];
    snprintf(name, sizeof name, "%s-%u.exr", stem, shard);
    return save_scratch(rig_render(rig, (rt_plan){.shard = shard, .shard_count = count}), name);
}

static rt_image *must_merge(const char *const *paths, size_t count) {
    rt_error error;
    rt_image *image = rt_merge(paths, count, 0, NULL, &error);
    assert_ok(image, error);
    return image;
}

static void check_merge_is_single_run(const char *scene, uint32_t spp) {
    Rig rig = rig_open(open_cpu_device(0), scene, 29, spp);
    const char *parts[5];
    for (uint32_t shard = 0; shard < 5; shard++)
        parts[shard] = save_shard(&rig, "part", shard, 5);
    rt_image *single = rig_render(&rig, (rt_plan){0}), *merged = must_merge(parts, 5);
    assert_near(difference(merged, single).max_error, 0, 1e-6);
    const char *const shuffled[] = {parts[3], parts[0], parts[4], parts[2], parts[1]};
    assert_same_exr(must_merge(shuffled, 5), merged);
    rt_image_destroy(single);
    rig_close(&rig);
}

static void shards_give_the_single_run_in_any_order(void **state) {
    (void)state;
    check_merge_is_single_run(SMALL_SCENE, 203);
    check_merge_is_single_run(SMALL_SCENE, 5);
    check_merge_is_single_run("gradient", 8);
}

static void devices_may_be_mixed(void **state) {
    (void)state;
    Rig cpu = rig_open(open_cpu_device(0), "cornell", 32, 64);
    Rig gpu = rig_open(open_vulkan_device(), "cornell", 32, 64);
    const char *const parts[] = {save_shard(&cpu, "mixed", 0, 2), save_shard(&gpu, "mixed", 1, 2)};
    rt_image *single = rig_render(&cpu, (rt_plan){0}), *merged = must_merge(parts, 2);
    assert_same_picture(merged, single);
    rt_image_destroy(merged);
    rt_image_destroy(single);
    rig_close(&cpu);
    rig_close(&gpu);
}

#define CHECK_REFUSED(reason, ...)                                                                 \
    do {                                                                                           \
        const char *const paths[] = {__VA_ARGS__};                                                 \
        rt_error error;                                                                            \
        assert_fails_with(rt_merge(paths, COUNT_OF(paths), 0, NULL, &error), error, reason);       \
    } while (0)

static void wrong_parts_are_named(void **state) {
    (void)state;
    Rig rig = rig_open(open_cpu_device(1), SMALL_SCENE, 0, 3000);
    const char *a = save_shard(&rig, "good", 0, 3), *b = save_shard(&rig, "good", 1, 3);
    CHECK_REFUSED("1 of 3 shards is missing: 2/3", a, b);
    CHECK_REFUSED("2 of 3 shards are missing: 0/3, 2/3", b);
    CHECK_REFUSED("again-1.exr", a, b, save_shard(&rig, "again", 1, 3));
    CHECK_REFUSED("duplicate", a, b, a);
    CHECK_REFUSED("absent.exr", a, b, scratch_path("absent.exr"));
    CHECK_REFUSED("text.exr: it is not a whole OpenEXR", scratch_write_text("text.exr", "text"));
    CHECK_REFUSED("\"shard_count\" is 30, not 3", a, save_shard(&rig, "finer", 2, 30));
    rig_limit_batches(&rig, 3000);
    CHECK_REFUSED("whole.exr: it is not a shard", a,
                  save_scratch(rig_step(&rig, (rt_plan){0}), "whole.exr"));
    const rt_plan last = {.shard = 2, .shard_count = 3};
    CHECK_REFUSED("cut.exr: shard 2/3 is unfinished", a, b,
                  save_scratch(rig_step(&rig, last), "cut.exr"));

    const Bytes bytes = must_read(save_shard(&rig, "good", 2, 3));
    bytes.data[bytes.size - 1] ^= 1;
    CHECK_REFUSED("bit.exr: it is damaged", a, b, scratch_write("bit.exr", bytes.data, bytes.size));
    free(bytes.data);
    rig.settings.seed = 7;
    CHECK_REFUSED("seeded-2.exr: it is of another render", a, b, save_shard(&rig, "seeded", 2, 3));
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_give_the_single_run_in_any_order),
        cmocka_unit_test(devices_may_be_mixed),
        cmocka_unit_test(wrong_parts_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
