#include "base/memory.h"
#include "render/device.h"
#include "support/check.h"
#include "support/devices.h"
#include "vulkan/transfer.h"
#include "vulkan/vecadd.h"

static void run(rt_device *device, rt_vector_op op, uint64_t n) {
    rt_error error;
    rt_vector_report report;
    assert_ok(rt_vector_run(device, op, n, &report, &error), error);
    const double bytes_per_element = op == RT_VECTOR_SCALE ? 8 : 12;
    assert_near(report.gigabytes_per_second * report.device_ms * 1e6 / (double)n, bytes_per_element,
                1e-9);
}

static void run_edge_sizes(rt_device *device) {
    const uint64_t sizes[] = {1, 3, 4, 5, 255, 256, 257, 1023, 1024, 1025, 65537};
    for (rt_vector_op op = RT_VECTOR_ADD; op <= RT_VECTOR_SAXPY; op++)
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            run(device, op, sizes[i]);
}

static void vulkan_is_right_at_edge_sizes(void **state) {
    run_edge_sizes(*state);
}

static void the_cpu_is_right_at_edge_sizes_and_past_one_chunk(void **state) {
    (void)state;
    rt_device *cpu = open_cpu_device(3);
    run_edge_sizes(cpu);
    run(cpu, RT_VECTOR_SAXPY, (1 << 24) + 1);
    rt_device_destroy(cpu);
}

// 65,537 groups of 1,024 floats, and twice the 128 MiB that lavapipe binds.
static void vulkan_is_right_past_one_binding_and_65535_groups(void **state) {
    run(*state, RT_VECTOR_ADD, (1 << 26) + 5);
}

static void the_shader_gives_known_answers(void **state) {
    Gpu *gpu = ((rt_device *)*state)->gpu;
    const float a[] = {1, 2, 3, 4, -5};
    const float b[] = {10, 20, 30, 40, 50};
    const struct {
        rt_vector_op op;
        int output;
        float values[COUNT_OF(a)];
    } cases[] = {{RT_VECTOR_ADD, VECTOR_C, {11, 22, 33, 44, 45}},
                 {RT_VECTOR_SCALE, VECTOR_A, {3, 6, 9, 12, -15}},
                 {RT_VECTOR_SAXPY, VECTOR_B, {13, 26, 39, 52, 35}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rt_error error;
        Vecadd vecadd;
        float values[COUNT_OF(a)];
        assert_ok(vecadd_create(gpu, cases[i].op, COUNT_OF(a), &vecadd, &error) &&
                      gpu_upload(gpu, &vecadd.vectors[VECTOR_A], 0, a, sizeof a, &error) &&
                      gpu_upload(gpu, &vecadd.vectors[VECTOR_B], 0, b, sizeof b, &error) &&
                      vecadd_run(gpu, &vecadd, COUNT_OF(a), 3.0f, NULL, &error) &&
                      gpu_download(gpu, &vecadd.vectors[cases[i].output], 0, values, sizeof values,
                                   &error),
                  error);
        assert_memory_equal(values, cases[i].values, sizeof values);
        vecadd_destroy(gpu, &vecadd);
    }
}

static void skip_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    (void)commands, (void)x, (void)y, (void)z;
}

static void a_wrong_result_is_noticed(void **state) {
    (void)state;
    rt_device *device = open_vulkan_device();
    device->instance->vk.CmdDispatch = skip_dispatch;
    rt_error error;
    rt_vector_report report;
    assert_fails_with(rt_vector_run(device, RT_VECTOR_SAXPY, 100, &report, &error), error,
                      "element 0 is");
    rt_device_destroy(device);
}

static void bad_arguments_are_refused(void **state) {
    rt_error error;
    rt_vector_report report;
    assert_fails_with(rt_vector_run(*state, RT_VECTOR_ADD, 0, &report, &error), error, "from 1");
    assert_fails_with(rt_vector_run(*state, RT_VECTOR_ADD, UINT64_MAX, &report, &error), error,
                      "2^40");
    assert_fails_with(rt_vector_run(*state, (rt_vector_op)3, 1, &report, &error), error,
                      "operation 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vulkan_is_right_at_edge_sizes),
        cmocka_unit_test(the_cpu_is_right_at_edge_sizes_and_past_one_chunk),
        cmocka_unit_test(vulkan_is_right_past_one_binding_and_65535_groups),
        cmocka_unit_test(the_shader_gives_known_answers),
        cmocka_unit_test(a_wrong_result_is_noticed),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up_vulkan_device, tear_down_device);
}
