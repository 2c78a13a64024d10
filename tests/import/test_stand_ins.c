// Files that a clone or a download left in place of the wanted ones.
#include "support/mesh_files.h"
#include "support/scratch.h"

#define POINTER "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a2146\nsize 12345\n"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1\n"

static void every_reader_names_the_cause(void **state) {
    (void)state;
    static const char *const stand_ins[][2] = {
        {POINTER, "it is a Git LFS pointer"},
        {"\n\n<!DOCTYPE html>\n<html lang=\"en\">", "it is a web page"},
        {"\xef\xbb\xbf<HTML><body>404", "it is a web page"},
        {"<?xml version=\"1.0\"?>\n<Error>", "it is XML"}};
    static const char *const scenes[] = {"a.obj", "a.glb", "a.gltf", "a.ply", "a.stl", "a.json"};
    rt_error error;
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++) {
        const char *text = stand_ins[i][0], *cause = stand_ins[i][1];
        for (size_t k = 0; k < COUNT_OF(scenes); k++)
            assert_fails_with(rt_scene_load(scratch_write_text(scenes[k], text), NULL, &error),
                              error, cause);
        const char *image = scratch_write_text("a.exr", text);
        assert_fails_with(rt_image_load(image, &error), error, cause);
        assert_fails_with(rt_merge(&image, 1, 1, &(rt_settings){0}, &error), error, cause);
    }
}

static void a_model_renders_without_its_library_or_texture(void **state) {
    (void)state;
    scratch_write_text("lost.mtl", POINTER);
    assert_warns(mesh_text_load("b.obj", "mtllib lost.mtl\n" TRIANGLE), "lost.mtl: it is a Git");
    scratch_write_text("lost.png", POINTER);
    scratch_write_text("paint.mtl", "newmtl paint\nmap_Kd lost.png\n");
    assert_warns(mesh_text_load("b.obj", "mtllib paint.mtl\n" TRIANGLE), "lost.png: it is a Git");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_names_the_cause),
        cmocka_unit_test(a_model_renders_without_its_library_or_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
