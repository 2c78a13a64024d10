#include <meshoptimizer.h>
#include <stdio.h>

#include "support/gltf.h"

// From Draco 1.5's encoder: a square of side 2 in the plane z = 0, as attribute 0 in 8 bits.
// Attribute 1 is red below the diagonal and (0, 51, 255) above it.
static const uint8_t draco_square[] = {
    0x44, 0x52, 0x41, 0x43, 0x4f, 0x02, 0x02, 0x01, 0x01, 0x00, 0x00, 0x00, 0x04, 0x02, 0x01,
    0x02, 0x00, 0x00, 0x01, 0x1f, 0xff, 0x01, 0x11, 0x01, 0x01, 0x10, 0x02, 0xff, 0x00, 0x00,
    0x00, 0x01, 0x00, 0x01, 0x00, 0x09, 0x03, 0x00, 0x00, 0x02, 0x01, 0x02, 0x02, 0x03, 0x00,
    0x01, 0x01, 0x01, 0x01, 0x01, 0x00, 0x03, 0x03, 0x01, 0x30, 0x01, 0x10, 0x03, 0x00, 0x28,
    0x82, 0x98, 0x00, 0x00, 0x00, 0x00, 0x00, 0xff, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x40, 0x08, 0x01, 0x01,
    0x01, 0x00, 0x08, 0x03, 0xad, 0x2a, 0x13, 0x55, 0x15, 0x03, 0xc9, 0x8a, 0x8a, 0x00, 0x73,
    0x00, 0x08, 0x94, 0x05, 0x00, 0x00, 0x00, 0x00, 0x00, 0xff, 0x00, 0x00, 0x00};

#define DRACO_PRIMITIVE(color_id)                                                                  \
    GLTF_PRIMITIVE("'attributes':{'POSITION':0,'COLOR_0':1},'indices':2,'extensions':"             \
                   "{'KHR_draco_mesh_compression':{'bufferView':0,"                                \
                   "'attributes':{'POSITION':0,'COLOR_0':" #color_id "}}}")

static void add_draco_square(size_t size) {
    gltf_add_view(draco_square, size, "");
    gltf_add_bare_accessor("'componentType':5126,'type':'VEC3','count':6");
    gltf_add_bare_accessor("'componentType':5121,'type':'VEC3','count':6,'normalized':true");
    gltf_add_bare_accessor("'componentType':5123,'type':'SCALAR','count':6");
}

static void draco_gives_triangles_and_attributes(void **state) {
    (void)state;
    add_draco_square(sizeof draco_square);
    const SceneMesh *mesh = gltf_load(DRACO_PRIMITIVE(1))->meshes.items;
    assert_int_equal(mesh->triangle_count, 2);
    for (size_t triangle = 0; triangle < 2; triangle++) {
        const uint32_t *corners = &mesh->indices[3 * triangle];
        const float *a = &mesh->positions[3 * corners[0]], *b = &mesh->positions[3 * corners[1]],
                    *c = &mesh->positions[3 * corners[2]];
        assert_near((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 4, 1e-5);
        const bool below = a[0] + b[0] + c[0] > a[1] + b[1] + c[1];
        for (int i = 0; i < 3; i++)
            assert_numbers(&mesh->colors[4 * corners[i]], below, below ? 0 : 0.2, !below, 1);
    }
}

static void damaged_draco_is_refused(void **state) {
    (void)state;
    add_draco_square(sizeof draco_square / 2);
    assert_gltf_refused(DRACO_PRIMITIVE(1), "the Draco data is damaged");
    add_draco_square(sizeof draco_square);
    assert_gltf_refused(DRACO_PRIMITIVE(5), "an attribute is missing");
}

enum { STREAM_SPACING = 1024 };

typedef struct {
    uint8_t data[STREAM_SPACING];
    size_t size;
} Stream;

// The stream must be the file's next data, at `offset`.
static void add_stream(const Stream *stream, size_t offset, const char *extension,
                       const char *properties) {
    char more[256];
    snprintf(more, sizeof more,
             ",'extensions':{'%s':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}", extension,
             offset, stream->size, properties);
    gltf_add_view(stream->data, sizeof stream->data, more);
}

static Stream encode_vertices(const void *vertices, size_t stride) {
    Stream stream = {0};
    stream.size = meshopt_encodeVertexBuffer(stream.data, sizeof stream.data, vertices, 3, stride);
    return stream;
}

static const float triangle[] = {0, 0, 0, 1.5f, 0, 0, 0, -2.25f, 0};
#define EXT "EXT_meshopt_compression"
#define KHR "KHR_meshopt_compression"
#define THREE_VERTICES "'mode':'ATTRIBUTES','count':3,'byteStride':"
#define POSITION_ACCESSOR "'bufferView':0,'componentType':5126,'type':'VEC3','count':3"

static void meshopt_modes_and_filters(void **state) {
    (void)state;
    uint8_t filtered[36];
    meshopt_encodeFilterExp(filtered, 3, 12, 16, triangle);
    const Stream positions = encode_vertices(filtered, 12);
    meshopt_encodeFilterOct(filtered, 3, 4, 8, (float[]){0, 0, -1, 0, 1, 0, 0, 0, 0, 1, 0, 0});
    const Stream normals = encode_vertices(filtered, 4);
    Stream list = {0}, sequence = {0};
    list.size = meshopt_encodeIndexBuffer(list.data, sizeof list.data, (unsigned[]){0, 1, 2}, 3);
    sequence.size =
        meshopt_encodeIndexSequence(sequence.data, sizeof sequence.data, (unsigned[]){2, 1, 0}, 3);

    add_stream(&positions, 0, EXT, THREE_VERTICES "12,'filter':'EXPONENTIAL'");
    gltf_add_bare_accessor(POSITION_ACCESSOR);
    add_stream(&normals, STREAM_SPACING, EXT, THREE_VERTICES "4,'filter':'OCTAHEDRAL'");
    gltf_add_bare_accessor(
        "'bufferView':1,'componentType':5120,'type':'VEC4','count':3,'normalized':true");
    add_stream(&list, 2 * STREAM_SPACING, EXT, "'mode':'TRIANGLES','count':3,'byteStride':2");
    gltf_add_bare_accessor("'bufferView':2,'componentType':5123,'type':'SCALAR','count':3");
    add_stream(&sequence, 3 * STREAM_SPACING, KHR, "'mode':'INDICES','count':3,'byteStride':4");
    gltf_add_bare_accessor("'bufferView':3,'componentType':5125,'type':'SCALAR','count':3");

    const SceneMesh *meshes = gltf_load("'extensionsRequired':['" KHR "']," GLTF_PRIMITIVE(
                                            "'attributes':{'POSITION':0,'COLOR_0':1},'indices':2},{"
                                            "'attributes':{'POSITION':0},'indices':3"))
                                  ->meshes.items;
    assert_numbers(meshes[0].positions, 0, 0, 0, 1.5, 0, 0, 0, -2.25, 0);
    assert_numbers(meshes[0].colors, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0);
    assert_numbers(meshes[0].indices, 0, 1, 2);
    assert_numbers(meshes[1].indices, 2, 1, 0);
}

static void assert_stream_refused(const Stream *stream, const char *properties, const char *text) {
    add_stream(stream, 0, KHR, properties);
    gltf_add_bare_accessor(POSITION_ACCESSOR);
    assert_gltf_refused("'extensionsRequired':['" KHR "'],'nodes':[{'mesh':0}]," GLTF_MESH, text);
}

static void bad_meshopt_streams_are_refused(void **state) {
    (void)state;
    Stream stream = encode_vertices(triangle, 12);
    assert_stream_refused(&stream, THREE_VERTICES "13", "do not suit");
    assert_stream_refused(&stream, THREE_VERTICES "12,'filter':'QUATERNION'", "do not suit");
    assert_stream_refused(&stream, THREE_VERTICES "4,'filter':'COLOR'",
                          "\"COLOR\", which is not supported");
    assert_stream_refused(&stream, "'mode':'ATTRIBUTES','count':1e9,'byteStride':12",
                          "cannot hold");
    stream.size -= 5;
    assert_stream_refused(&stream, THREE_VERTICES "12", "meshopt compression: the data is damaged");
    stream.data[0] = 0xa1;
    assert_stream_refused(&stream, THREE_VERTICES "12", "version 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draco_gives_triangles_and_attributes),
        cmocka_unit_test(damaged_draco_is_refused),
        cmocka_unit_test(meshopt_modes_and_filters),
        cmocka_unit_test(bad_meshopt_streams_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
