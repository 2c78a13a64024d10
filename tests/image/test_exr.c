#include <ImfCRgbaFile.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "image/exr_core.h"
#include "image/layers.h"
#include "support/check.h"
#include "support/images.h"
#include "support/scratch.h"

enum { WIDTH = 24, HEIGHT = 20, PIXELS = WIDTH * HEIGHT, LEFT = -6, TOP = 10 };

#define IMF(name) ((__typeof__(name) *)dlsym(dlopen(OPENEXR_SONAME, RTLD_LAZY), #name))

static Bytes write_layers(const Layers *layers) {
    rt_error error;
    Output output;
    const char *path = scratch_path("layers.exr");
    assert_ok(output_open(&output, path, &error), error);
    assert_ok(output_close(&output, layers_write(layers, &output, 0, &error), &error), error);
    return must_read(path);
}

static void layers_and_text_read_back_bit_for_bit(void **state) {
    (void)state;
    uint32_t written[PIXELS][3], read[PIXELS][3];
    uint64_t seed = 1;
    // Random bits, NaNs among them. The last chunk does not compress.
    for (size_t i = 0; i < PIXELS; i++)
        for (size_t c = 0; c < 3; c++)
            written[i][c] = i < PIXELS / 2 ? (uint32_t)c : (uint32_t)(random_unit(&seed) * 0x1p32);
    written[0][0] = 0x7f800001;
    Channel channels[] = {{"normal.X", &written[0][0], 3, false},
                          {"id", &written[0][1], 3, true},
                          {"a.name.of.more.than.thirty-one.bytes", &written[0][2], 3, false}};
    const Attribute attributes[] = {{"rt.scene", "caf\u00e9\n{}"}, {"rt.empty", ""}};
    const Bytes bytes = write_layers(&(Layers){WIDTH, HEIGHT, channels, 3, attributes, 2, false});

    rt_error error;
    LayerFile *file = layer_file_open(bytes.data, bytes.size, &error);
    assert_ok(file, error);
    assert_true(layer_file_info(file).width == WIDTH && layer_file_info(file).height == HEIGHT);
    for (size_t i = 0; i < 2; i++)
        assert_string_equal(layer_file_text(file, attributes[i].name), attributes[i].text);
    assert_null(layer_file_text(file, "absent"));
    assert_null(layer_file_text(file, "dataWindow"));
    for (size_t c = 0; c < 3; c++)
        channels[c].samples = &read[0][c];
    assert_ok(layer_file_read(file, channels, 3, 0, &error), error);
    assert_memory_equal(read, written, sizeof written);

    assert_fails_with(layer_file_read(file, &(Channel){"id", read, 3, false}, 1, 0, &error), error,
                      "no floating-point channel named id");
    Bitmap bitmap;
    assert_fails_with(bitmap_decode(bytes.data, bytes.size, &bitmap, &error), error, "R, G and B");
    layer_file_close(file);
    free(bytes.data);
}

static uint8_t *attribute_value(Bytes file, const char *name, const char *type) {
    uint8_t *found = memmem(file.data, file.size, name, strlen(name) + 1);
    assert_non_null(found);
    return found + strlen(name) + 1 + strlen(type) + 1 + sizeof(int32_t);
}

// One pixel does not compress, so its file is valid under the name of any coding.
static void floats_pass_the_range_of_halves(void **state) {
    (void)state;
    const rt_image image = {1, 1, .rgba = (float[]){1e6f, 3e38f, 1e-30f, 1}};
    const Bytes file = must_encode(&image, "bright.exr", (rt_save_options){0});
    for (int coding = EXR_COMPRESSION_NONE; coding <= EXR_COMPRESSION_B44A; coding++) {
        *attribute_value(file, "compression", "compression") = (uint8_t)coding;
        Bitmap bitmap = must_decode(file.data, file.size);
        assert_memory_equal(bitmap.rgb, image.rgba, sizeof(float[3]));
        bitmap_free(&bitmap);
    }

    memcpy(attribute_value(file, "dataWindow", "box2i"), (int32_t[]){0, 0, 16383, 16383}, 16);
    rt_error error;
    assert_fails_with(layer_file_open(file.data, file.size, &error), error, "16384x16384");
    free(file.data);
}

// Exact as a half, and smooth enough for the lossy codings.
static float sample(size_t pixel, size_t channel, bool grey) {
    const size_t x = pixel % WIDTH, y = pixel / WIDTH;
    return (float)(128 + x + 2 * y + (grey ? 0 : 32 * channel)) / 512;
}

static Bytes write_with_main_library(int compression, int channels, bool tiled) {
    static ImfRgba storage[WIDTH * (TOP + HEIGHT)];
    ImfRgba *pixels = &storage[WIDTH * TOP + LEFT];
    for (size_t i = 0; i < PIXELS; i++) {
        ImfHalf halves[4];
        for (size_t c = 0; c < 4; c++)
            halves[c] = imath_float_to_half(sample(i, c, channels == IMF_WRITE_Y));
        memcpy(&pixels[i], halves, sizeof halves);
    }
    const char *path = scratch_path("halves.exr");
    ImfHeader *header = IMF(ImfNewHeader)();
    IMF(ImfHeaderSetDataWindow)(header, LEFT, TOP, LEFT + WIDTH - 1, TOP + HEIGHT - 1);
    IMF(ImfHeaderSetCompression)(header, compression);
    if (tiled) {
        ImfTiledOutputFile *file = IMF(ImfOpenTiledOutputFile)(path, header, channels, 16, 8,
                                                               IMF_ONE_LEVEL, IMF_ROUND_DOWN);
        assert_true(file && IMF(ImfTiledOutputSetFrameBuffer)(file, storage, 1, WIDTH) &&
                    IMF(ImfTiledOutputWriteTiles)(file, 0, 1, 0, 2, 0, 0) &&
                    IMF(ImfCloseTiledOutputFile)(file));
    } else {
        ImfOutputFile *file = IMF(ImfOpenOutputFile)(path, header, channels);
        assert_true(file && IMF(ImfOutputSetFrameBuffer)(file, storage, 1, WIDTH) &&
                    IMF(ImfOutputWritePixels)(file, HEIGHT) && IMF(ImfCloseOutputFile)(file));
    }
    IMF(ImfDeleteHeader)(header);
    return must_read(path);
}

static void assert_reads(int compression, int channels, bool tiled) {
    const Bytes file = write_with_main_library(compression, channels, tiled);
    Bitmap bitmap = must_decode(file.data, file.size);
    assert_true(bitmap.width == WIDTH && bitmap.height == HEIGHT);
    const bool lossy = compression >= IMF_B44_COMPRESSION || channels == IMF_WRITE_YC;
    for (size_t i = 0; i < PIXELS; i++)
        for (size_t c = 0; c < (channels == IMF_WRITE_RGBA ? 4 : 3); c++)
            assert_near(c < 3 ? bitmap.rgb[3 * i + c] : bitmap.alpha[i],
                        sample(i, c, channels == IMF_WRITE_Y), lossy ? 0.01 : 0);
    if (compression == IMF_DWAB_COMPRESSION)
        assert_truncation_fails(file.data, file.size);
    bitmap_free(&bitmap);
    free(file.data);
}

static void every_coding_reads_in_rows_and_tiles_with_an_offset_window(void **state) {
    (void)state;
    for (int compression = IMF_NO_COMPRESSION; compression <= IMF_DWAB_COMPRESSION; compression++)
        for (int tiled = 0; tiled < 2; tiled++) {
            assert_reads(compression, IMF_WRITE_RGB, tiled);
            assert_reads(compression, IMF_WRITE_RGBA, tiled);
            assert_reads(compression, IMF_WRITE_Y, tiled);
        }
    assert_reads(IMF_ZIP_COMPRESSION, IMF_WRITE_YC, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_and_text_read_back_bit_for_bit),
        cmocka_unit_test(floats_pass_the_range_of_halves),
        cmocka_unit_test(every_coding_reads_in_rows_and_tiles_with_an_offset_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
