#include <string.h>

#include "base/memory.h"
#include "render/device.h"
#include "support/check.h"
#include "support/devices.h"
#include "support/reflection.h"
#include "vulkan/commands.h"
#include "vulkan/transfer.h"

enum { WORD_COUNT = 64 };

typedef struct {
    uint64_t values, weights, sums;
} Addresses;

extern const Spirv accumulate_spirv;

static const GpuShader accumulate = {
    .name = "accumulate",
    .spirv = &accumulate_spirv,
    .workgroup_size = {8, 8, 1},
    .bindings = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
    .binding_count = 1,
    .push_size = sizeof(uint32_t),
    .constant_count = 2,
};

static void transfers_span_the_staging_buffer_at_any_offset(void **state) {
    Gpu *gpu = ((rt_device *)*state)->gpu;
    const size_t size = 2 * gpu->staging.size + 12;
    rt_error error;
    uint8_t *sent = ALLOCATE(uint8_t, size, &error);
    uint8_t *received = ALLOCATE(uint8_t, size, &error);
    assert_ok(sent && received, error);
    for (size_t i = 3; i < size - 2; i++)
        sent[i] = (uint8_t)(i % 251);

    GpuBuffer buffer;
    assert_ok(gpu_buffer_create(gpu, size, &buffer, &error), error);
    assert_ok(gpu_upload(gpu, &buffer, 0, sent + 3, 3, &error), error);
    assert_ok(gpu_begin(gpu, &error), error);
    gpu_record_zero(gpu, &buffer, 0, size);
    assert_ok(gpu_submit(gpu, NULL, &error), error);
    assert_ok(gpu_upload(gpu, &buffer, 3, sent + 3, size - 5, &error), error);
    assert_ok(gpu_download(gpu, &buffer, 1, received + 1, size - 1, &error), error);
    assert_true(memcmp(sent, received, size) == 0);
    gpu_buffer_destroy(gpu, &buffer);
    free(sent);
    free(received);
}

// Adds 1 and then 2 times the products of two arrays, plus 7 each time.
static void check_accumulation(Gpu *gpu, const GpuArray *values, const GpuArray *weights) {
    rt_error error;
    GpuPipeline pipeline;
    GpuBuffer uniforms;
    GpuBuffer output;
    uint32_t sums[WORD_COUNT];
    assert_ok(gpu_pipeline_create(gpu, &accumulate, (uint32_t[]){true, 7}, &pipeline, &error),
              error);
    assert_ok(gpu_buffer_create(gpu, sizeof(Addresses), &uniforms, &error), error);
    assert_ok(gpu_buffer_create(gpu, sizeof sums, &output, &error), error);
    gpu_pipeline_bind(gpu, &pipeline, 0, &uniforms);

    assert_ok(gpu_begin(gpu, &error), error);
    const Addresses addresses = {values->address, weights->address, output.address};
    gpu_record_write(gpu, &uniforms, &addresses, sizeof addresses);
    gpu_record_zero(gpu, &output, 0, sizeof sums);
    for (uint32_t factor = 1; factor <= 2; factor++)
        gpu_record_dispatch(gpu, &pipeline, &factor, 1, 1, 1);
    double device_ms = -1.0;
    assert_ok(gpu_submit(gpu, &device_ms, &error), error);
    assert_true(device_ms > 0.0);

    assert_ok(gpu_download(gpu, &output, 0, sums, sizeof sums, &error), error);
    for (size_t i = 0; i < WORD_COUNT; i++)
        assert_int_equal(sums[i], 3 * i * (1000 + i) + 14);
    gpu_buffer_destroy(gpu, &output);
    gpu_buffer_destroy(gpu, &uniforms);
    gpu_pipeline_destroy(gpu, &pipeline);
}

static void check_arena(uint64_t max_allocation_size, size_t expected_buffers) {
    uint32_t values[WORD_COUNT];
    uint32_t weights[WORD_COUNT];
    for (uint32_t i = 0; i < WORD_COUNT; i++) {
        values[i] = i;
        weights[i] = 1000 + i;
    }
    GpuArray arrays[] = {{.data = "odd", .size = 3},
                         {.data = values, .size = sizeof values},
                         {.data = NULL, .size = 0},
                         {.data = weights, .size = sizeof weights}};

    rt_device *device = open_vulkan_device();
    device->instance->adapters[0].max_allocation_size = max_allocation_size;
    rt_error error;
    GpuArena arena;
    assert_ok(gpu_arena_create(device->gpu, arrays, COUNT_OF(arrays), &arena, &error), error);
    assert_int_equal(arena.count, expected_buffers);
    check_accumulation(device->gpu, &arrays[1], &arrays[3]);
    gpu_arena_destroy(device->gpu, &arena);
    assert_int_equal(device->gpu->allocated_bytes, 0);
    rt_device_destroy(device);
}

static void shaders_reach_arrays_that_share_an_allocation(void **state) {
    (void)state;
    rt_error error;
    const size_t offsets[] = {offsetof(Addresses, values), offsetof(Addresses, weights),
                              offsetof(Addresses, sums)};
    assert_ok(shader_matches_spirv(&accumulate, &error), error);
    assert_ok(block_has_offsets(&accumulate, 0, offsets, COUNT_OF(offsets), &error), error);
    check_arena(1 << 30, 1);
}

static void arrays_past_one_allocation_get_several(void **state) {
    (void)state;
    check_arena(1024, 2);
}

static void too_much_memory_is_refused(void **state) {
    (void)state;
    rt_device *device = open_vulkan_device();
    Adapter *adapter = &device->instance->adapters[0];
    adapter->info.memory_bytes = 8 << 20;
    adapter->max_allocation_size = 5 << 20;

    rt_error error;
    GpuBuffer first;
    GpuBuffer second;
    assert_fails_with(gpu_buffer_create(device->gpu, 6 << 20, &first, &error), error,
                      "allows 5 MiB in one piece");
    assert_int_equal(error.status, RT_ERROR_MEMORY);
    assert_ok(gpu_buffer_create(device->gpu, 5 << 20, &first, &error), error);
    assert_fails_with(gpu_buffer_create(device->gpu, 4 << 20, &second, &error), error,
                      "it has 8 MiB, of which 5 are in use");
    assert_int_equal(error.status, RT_ERROR_MEMORY);
    gpu_buffer_destroy(device->gpu, &first);
    rt_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transfers_span_the_staging_buffer_at_any_offset),
        cmocka_unit_test(shaders_reach_arrays_that_share_an_allocation),
        cmocka_unit_test(arrays_past_one_allocation_get_several),
        cmocka_unit_test(too_much_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up_vulkan_device, tear_down_device);
}
