#include <float.h>

#include "base/memory.h"
#include "render/device.h"
#include "support/check.h"
#include "support/devices.h"
#include "support/reflection.h"
#include "vec3_operations.h"
#include "vulkan/commands.h"
#include "vulkan/transfer.h"

#define AS_TEXT(statement, exact) #statement,
static const char *const statements[] = {VEC3_OPERATIONS(AS_TEXT)};

enum { WORKGROUP_SIZE = 64, CASE_COUNT = COUNT_OF(statements) * 16 * WORKGROUP_SIZE };

extern const Spirv vec3_operations_spirv;

static const GpuShader shader = {
    .name = "vec3_operations",
    .spirv = &vec3_operations_spirv,
    .workgroup_size = {WORKGROUP_SIZE, 1, 1},
    .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
    .binding_count = 2,
};

static double exact_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double exact_cross(const double a[3], const double b[3], int k) {
    return a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static double exact_result(const Operands *operands, int k) {
    const double a[] = {operands->a.x, operands->a.y, operands->a.z};
    const double b[] = {operands->b.x, operands->b.y, operands->b.z};
    const double s = operands->s;
#define AS_VALUE(statement, exact) exact,
    const double results[] = {VEC3_OPERATIONS(AS_VALUE)};
    return results[operands->operation];
}

// From 1/16 to 1 in size, of either sign.
static float random_operand(uint64_t *seed) {
    const double size = exp2(-4.0 * random_unit(seed));
    return (float)(random_unit(seed) < 0.5 ? -size : size);
}

static packed_vec3 random_vector(uint64_t *seed) {
    const float x = random_operand(seed);
    const float y = random_operand(seed);
    return (packed_vec3){x, y, random_operand(seed)};
}

static void make_cases(Operands cases[CASE_COUNT]) {
    uint64_t seed = 1;
    for (uint i = 0; i < CASE_COUNT; i++) {
        cases[i].a = random_vector(&seed);
        cases[i].b = random_vector(&seed);
        cases[i].s = random_operand(&seed);
        cases[i].operation = i % COUNT_OF(statements);
    }
}

// Vulkan allows a division 2.5 ULP. Sums that cancel keep the error of their terms, which are at
// most 1.
static void check_result(const Operands *operands, vec3 result) {
    for (int k = 0; k < 3; k++) {
        const double exact = exact_result(operands, k);
        check_near(__FILE__, __LINE__, statements[operands->operation], result[k], exact,
                   4.0 * FLT_EPSILON * fmax(fabs(exact), 1.0));
    }
}

static void c_agrees_with_double_precision(void **state) {
    (void)state;
    static Operands cases[CASE_COUNT];
    make_cases(cases);
    for (size_t i = 0; i < CASE_COUNT; i++)
        check_result(&cases[i], apply_operation(cases[i]));
}

static void glsl_agrees_with_double_precision(void **state) {
    Gpu *gpu = ((rt_device *)*state)->gpu;
    static Operands cases[CASE_COUNT];
    static vec3 results[CASE_COUNT];
    make_cases(cases);

    rt_error error;
    GpuPipeline pipeline;
    GpuBuffer input;
    GpuBuffer output;
    assert_ok(shader_matches_spirv(&shader, &error), error);
    assert_ok(gpu_pipeline_create(gpu, &shader, NULL, &pipeline, &error), error);
    assert_ok(gpu_buffer_create(gpu, sizeof cases, &input, &error), error);
    assert_ok(gpu_buffer_create(gpu, sizeof results, &output, &error), error);
    assert_ok(gpu_upload(gpu, &input, 0, cases, sizeof cases, &error), error);
    gpu_pipeline_bind(gpu, &pipeline, 0, &input);
    gpu_pipeline_bind(gpu, &pipeline, 1, &output);
    assert_ok(gpu_begin(gpu, &error), error);
    gpu_record_dispatch(gpu, &pipeline, NULL, CASE_COUNT / WORKGROUP_SIZE, 1, 1);
    assert_ok(gpu_submit(gpu, NULL, &error), error);
    assert_ok(gpu_download(gpu, &output, 0, results, sizeof results, &error), error);
    gpu_buffer_destroy(gpu, &input);
    gpu_buffer_destroy(gpu, &output);
    gpu_pipeline_destroy(gpu, &pipeline);

    for (size_t i = 0; i < CASE_COUNT; i++)
        check_result(&cases[i], results[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_agrees_with_double_precision),
        cmocka_unit_test(glsl_agrees_with_double_precision),
    };
    return cmocka_run_group_tests(tests, set_up_vulkan_device, tear_down_device);
}
