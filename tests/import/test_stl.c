#include "support/mesh_files.h"

#define FACET                                                                                      \
    "facet normal nan 0 0\n outer loop\n  vertex 0 0 0\n  vertex 1.5e0 0 0\n  vertex 0 -2.5 0\n "  \
    "endloop\nendfacet\n"

enum { HEADER = 84, RECORD = 50 };

static void assert_facets(const rt_scene *scene, uint32_t count) {
    const SceneMesh *mesh = scene->meshes.items;
    assert_int_equal(scene->objects.count, 1);
    assert_int_equal(mesh->triangle_count, count);
    assert_floats(mesh_corner(mesh, mesh->positions, 3, 3 * count - 2), 1.5, 0, 0);
    assert_floats(mesh_corner(mesh, mesh->positions, 3, 3 * count - 1), 0, -2.5, 0);
    assert_null(mesh->normals);
}

static void text_files_are_read(void **state) {
    (void)state;
    assert_facets(
        mesh_text_load("a.stl", "solid vertex 1\n" FACET "endsolid a\nsolid\n" FACET "endsolid"),
        2);
    assert_facets(
        mesh_text_load(
            "a.stl",
            "\xef\xbb\xbfSOLID\r\nFACET NORMAL 0 0 1 OUTER LOOP\rVERTEX\t0 0 0 VERTEX 1.5 0 0 "
            "VERTEX 0 -2.5 0 ENDLOOP ENDFACET\r\nEND SOLID\r\n"),
        1);
}

static void binary_files_are_known_by_their_count(void **state) {
    (void)state;
    uint8_t file[HEADER + 3 * RECORD] = "solid but binary\nfacet normal";
    for (size_t i = 0; i < 3; i++) {
        memcpy(file + HEADER + i * RECORD + 24, (uint8_t[]){0, 0, 0xc0, 0x3f}, 4);
        memcpy(file + HEADER + i * RECORD + 40, (uint8_t[]){0, 0, 0x20, 0xc0}, 4);
    }
    assert_facets(mesh_file_load("a.stl", file, sizeof file), 3); // The count was left at 0.
    file[80] = 2;
    assert_facets(mesh_file_load("a.stl", file, HEADER + 2 * RECORD), 2);
    assert_facets(mesh_file_load("a.stl", file, HEADER + 2 * RECORD + 7), 2);
    assert_warns(mesh_file_load("a.stl", file, sizeof file), "does not count");
    assert_mesh_refused("a.stl", file, HEADER + 2 * RECORD - 1, "declares 2 triangles and holds 1");
    memset(file + HEADER + RECORD + 12, 0xff, 4);
    assert_mesh_refused("a.stl", file, sizeof file, "triangle 2: a coordinate is not finite");
}

static void bad_text_names_the_cause(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"", "no faces"},
        {"solid\nendsolid\n", "no faces"},
        {"solid\n" FACET, "truncated"},
        {"OFF", "line 1: expected an STL keyword"},
        {"solid\nvertex 0 0 0\nendfacet\n", "line 3: expected vertex or endloop"},
        {"solid\nvertex 1,0 0 0\n", "decimal comma"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_mesh_text_refused("bad.stl", cases[i][0], cases[i][1]);
    uint8_t wide[200] = {0xff, 0xfe};
    for (size_t i = 2; i < sizeof wide; i += 2)
        wide[i] = 's';
    assert_mesh_refused("bad.stl", wide, sizeof wide, "UTF-16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_files_are_read),
        cmocka_unit_test(binary_files_are_known_by_their_count),
        cmocka_unit_test(bad_text_names_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
