#include <math.h>

#include "support/check.h"
#include "support/images.h"
#include "support/picture.h"

static rt_difference compare(const rt_image *a, const rt_image *b, rt_image **heat_map) {
    rt_error error;
    rt_difference difference;
    assert_ok(rt_image_compare(a, b, &difference, heat_map, &error), error);
    return difference;
}

static void figures_and_heat_map_show_the_error(void **state) {
    (void)state;
    const rt_image a = {3, 1, .rgba = (float[12]){0}};
    const rt_image b = {3, 1, .rgba = (float[]){0, 0, 0, 1, 0.25f, 0, 0, 1, 0, 0, -0.5f, 1}};
    rt_image *heat_map;
    rt_difference difference = compare(&a, &b, &heat_map);
    assert_near(difference.rmse, sqrt(0.3125 / 9), 1e-15);
    assert_near(difference.psnr, 14.594, 1e-3);
    assert_near(difference.max_error, 0.5, 0);
    assert_memory_equal(heat_map->rgba, ((float[]){0, 0, 0, 1, 1, 0.5f, 0, 1, 1, 1, 1, 1}),
                        sizeof(float[12]));
    rt_image_destroy(heat_map);

    difference = compare(&b, &b, NULL);
    assert_true(difference.rmse == 0 && difference.max_error == 0 && difference.psnr == INFINITY);
}

static void non_finite_pixels_never_match(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        const rt_image image = {1, 1, .rgba = (float[]){0, i ? NAN : INFINITY, 0, 1}};
        rt_image *heat_map;
        const rt_difference difference = compare(&image, &image, &heat_map);
        assert_true(difference.rmse == INFINITY && difference.max_error == INFINITY);
        assert_memory_equal(heat_map->rgba, ((float[]){0, 0, 1, 1}), sizeof(float[4]));
        rt_image_destroy(heat_map);
    }
}

static void different_sizes_are_both_named(void **state) {
    (void)state;
    const rt_image a = {2, 1, .rgba = (float[8]){0}}, b = {1, 2, .rgba = a.rgba};
    rt_error error;
    assert_fails_with(rt_image_compare(&a, &b, &(rt_difference){0}, NULL, &error), error,
                      "2x1 and 1x2");
}

static void scale_rows(rt_image *image, size_t first, size_t count, float factor) {
    for (size_t i = first * image->width * 4; i < (first + count) * image->width * 4; i++)
        image->rgba[i] *= factor;
}

static void the_bias_judgement_catches_small_and_local_errors(void **state) {
    (void)state;
    rt_image *reference = image_random(40, 40), *render = image_random(40, 40);
    scale_rows(render, 0, 40, 1.009f);
    assert_same_picture(render, reference);
    scale_rows(render, 0, 40, 1.011f / 1.009f);
    PictureBias bias = picture_bias(render, reference);
    assert_true(!bias.same && bias.blocks_off == 0);
    assert_near(bias.mean_error, 0.011, 1e-6);

    scale_rows(render, 0, 40, 1 / 1.011f);
    scale_rows(render, 0, 4, 1.06f);
    bias = picture_bias(render, reference);
    assert_true(!bias.same && bias.mean_error < 0.01);
    assert_near(bias.blocks_off, 0.1, 1e-12);
    rt_image_destroy(reference);
    rt_image_destroy(render);
}

static void noise_is_half_the_mean_squared_difference(void **state) {
    (void)state;
    const rt_image a = {1, 1, .rgba = (float[]){1, 1, 1, 1}},
                   b = {1, 1, .rgba = (float[]){3, 3, 3, 1}};
    assert_near(picture_noise(&a, &b).mse, 2, 0);
    assert_near(picture_noise(&a, &b).mapped_mse, 1 / 32.0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_and_heat_map_show_the_error),
        cmocka_unit_test(non_finite_pixels_never_match),
        cmocka_unit_test(different_sizes_are_both_named),
        cmocka_unit_test(the_bias_judgement_catches_small_and_local_errors),
        cmocka_unit_test(noise_is_half_the_mean_squared_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
