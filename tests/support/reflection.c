#include "support/reflection.h"

#include <spirv_cross_c.h>

#include "support/check.h"

#define SPVC(name, ...) assert_int_equal(spvc_##name(__VA_ARGS__), SPVC_SUCCESS)
#define mismatch(error, ...) (error_set(error, RT_ERROR_ARGUMENT, __VA_ARGS__), false)

enum { MAX_MEMBERS = 256 };

typedef struct {
    spvc_context context;
    spvc_compiler compiler;
    spvc_resources resources;
} Reflection;

typedef struct {
    const spvc_reflected_resource *items;
    size_t count;
} Resources;

typedef struct {
    size_t items[MAX_MEMBERS];
    size_t count;
} Offsets;

static Reflection reflect(const GpuShader *shader) {
    Reflection reflection;
    spvc_parsed_ir parsed = NULL;
    SPVC(context_create, &reflection.context);
    SPVC(context_parse_spirv, reflection.context, shader->spirv->words,
         shader->spirv->size / sizeof(uint32_t), &parsed);
    SPVC(context_create_compiler, reflection.context, SPVC_BACKEND_NONE, parsed,
         SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &reflection.compiler);
    SPVC(compiler_create_shader_resources, reflection.compiler, &reflection.resources);
    return reflection;
}

static Resources resources_of(const Reflection *reflection, spvc_resource_type type) {
    Resources list;
    SPVC(resources_get_resource_list_for_type, reflection->resources, type, &list.items,
         &list.count);
    return list;
}

// The type of the block that the host declares at `binding`, or NULL if the SPIR-V has none such.
static spvc_type find_block(const Reflection *reflection, const GpuShader *shader, int binding) {
    spvc_resource_type kind = SPVC_RESOURCE_TYPE_PUSH_CONSTANT;
    if (binding != PUSH_CONSTANTS)
        kind = shader->bindings[binding] == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                   ? SPVC_RESOURCE_TYPE_UNIFORM_BUFFER
                   : SPVC_RESOURCE_TYPE_STORAGE_BUFFER;
    spvc_compiler compiler = reflection->compiler;
    const Resources list = resources_of(reflection, kind);
    for (size_t i = 0; i < list.count; i++) {
        const SpvId id = list.items[i].id;
        if (binding == PUSH_CONSTANTS ||
            (spvc_compiler_get_decoration(compiler, id, SpvDecorationDescriptorSet) == 0 &&
             spvc_compiler_get_decoration(compiler, id, SpvDecorationBinding) == (unsigned)binding))
            return spvc_compiler_get_type_handle(compiler, list.items[i].base_type_id);
    }
    return NULL;
}

static bool agree(const char *what, size_t host, size_t spirv, rt_error *error) {
    return host == spirv ||
           mismatch(error, "%s is %zu on the host and %zu in the SPIR-V", what, host, spirv);
}

static bool check_bindings(const Reflection *reflection, const GpuShader *shader, rt_error *error) {
    for (int binding = 0; binding < (int)shader->binding_count; binding++)
        if (!find_block(reflection, shader, binding))
            return mismatch(error, "binding %d is absent or of another type", binding);
    return agree("the number of bindings", shader->binding_count,
                 resources_of(reflection, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER).count +
                     resources_of(reflection, SPVC_RESOURCE_TYPE_STORAGE_BUFFER).count,
                 error);
}

static bool check_push_size(const Reflection *reflection, const GpuShader *shader,
                            rt_error *error) {
    spvc_type block = find_block(reflection, shader, PUSH_CONSTANTS);
    size_t size = 0;
    if (block)
        SPVC(compiler_get_declared_struct_size, reflection->compiler, block, &size);
    return agree("the size of the push constants", shader->push_size, size, error);
}

// The optimiser drops unused constants, so the host may declare more than are left.
static bool check_constants(const Reflection *reflection, const GpuShader *shader,
                            rt_error *error) {
    const spvc_specialization_constant *constants = NULL;
    size_t count = 0;
    SPVC(compiler_get_specialization_constants, reflection->compiler, &constants, &count);
    for (size_t i = 0; i < count; i++)
        if (constants[i].constant_id >= shader->constant_count)
            return mismatch(error, "specialization constant %u gets no value",
                            constants[i].constant_id);
    return true;
}

static bool check_workgroup_size(const Reflection *reflection, const GpuShader *shader,
                                 rt_error *error) {
    for (unsigned axis = 0; axis < 3; axis++) {
        const unsigned side = spvc_compiler_get_execution_mode_argument_by_index(
            reflection->compiler, SpvExecutionModeLocalSize, axis);
        if (!agree("a side of the workgroup", shader->workgroup_size[axis], side, error))
            return false;
    }
    return true;
}

bool shader_matches_spirv(const GpuShader *shader, rt_error *error) {
    const Reflection reflection = reflect(shader);
    const bool matches = check_bindings(&reflection, shader, error) &&
                         check_push_size(&reflection, shader, error) &&
                         check_constants(&reflection, shader, error) &&
                         check_workgroup_size(&reflection, shader, error);
    spvc_context_destroy(reflection.context);
    return matches || fail_within(error, "%s", shader->name);
}

static void collect_offsets(spvc_compiler compiler, spvc_type block, size_t start,
                            Offsets *offsets) {
    for (unsigned i = 0; i < spvc_type_get_num_member_types(block); i++) {
        unsigned offset = 0;
        SPVC(compiler_type_struct_member_offset, compiler, block, i, &offset);
        spvc_type member =
            spvc_compiler_get_type_handle(compiler, spvc_type_get_member_type(block, i));
        if (spvc_type_get_basetype(member) == SPVC_BASETYPE_STRUCT &&
            spvc_type_get_num_array_dimensions(member) == 0 &&
            spvc_type_get_storage_class(member) != SpvStorageClassPhysicalStorageBuffer) {
            collect_offsets(compiler, member, start + offset, offsets);
        } else {
            assert_true(offsets->count < MAX_MEMBERS);
            offsets->items[offsets->count++] = start + offset;
        }
    }
}

static bool check_offsets(spvc_compiler compiler, spvc_type type, const size_t *offsets,
                          size_t count, rt_error *error) {
    Offsets found = {0};
    if (type)
        collect_offsets(compiler, type, 0, &found);
    for (size_t i = 0; i < count && i < found.count; i++)
        if (!agree("the offset", offsets[i], found.items[i], error))
            return fail_within(error, "member %zu", i);
    return agree("the number of members", count, found.count, error);
}

bool block_has_offsets(const GpuShader *shader, int binding, const size_t *offsets, size_t count,
                       rt_error *error) {
    const Reflection reflection = reflect(shader);
    const bool matches = check_offsets(
        reflection.compiler, find_block(&reflection, shader, binding), offsets, count, error);
    spvc_context_destroy(reflection.context);
    return matches || fail_within(error, "%s", shader->name);
}

// `address` points to a block whose one member is the array.
static bool check_elements(spvc_compiler compiler, spvc_type address, const ElementLayout *layout,
                           rt_error *error) {
    unsigned stride = 0;
    SPVC(compiler_type_struct_member_array_stride, compiler, address, 0, &stride);
    spvc_type elements =
        spvc_compiler_get_type_handle(compiler, spvc_type_get_member_type(address, 0));
    return (agree("the stride", layout->stride, stride, error) &&
            check_offsets(compiler, elements, layout->offsets, layout->count, error)) ||
           fail_within(error, "%s", layout->name);
}

bool block_points_to(const GpuShader *shader, int binding, const ElementLayout *arrays,
                     size_t count, rt_error *error) {
    const Reflection reflection = reflect(shader);
    spvc_type block = find_block(&reflection, shader, binding);
    assert_non_null(block);
    bool matches = true;
    size_t found = 0;
    for (unsigned i = 0; matches && i < spvc_type_get_num_member_types(block); i++) {
        spvc_type member =
            spvc_compiler_get_type_handle(reflection.compiler, spvc_type_get_member_type(block, i));
        if (spvc_type_get_storage_class(member) == SpvStorageClassPhysicalStorageBuffer &&
            found++ < count)
            matches = check_elements(reflection.compiler, member, &arrays[found - 1], error);
    }
    spvc_context_destroy(reflection.context);
    return (matches && agree("the number of arrays", count, found, error)) ||
           fail_within(error, "%s", shader->name);
}
