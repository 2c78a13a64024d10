#include <string.h>

#include "base/text.h"
#include "support/check.h"

static void messages_keep_text_and_lose_control_codes(void **state) {
    (void)state;
    rt_error error;
    error_set(&error, RT_ERROR_INPUT, "%s", "caf\xc3\xa9 \x1b[2J\n\xc2\x9b \xff \xe2\x82");
    assert_string_equal(error.message, "caf\xc3\xa9 ?[2J??? ? ??");
}

static void a_long_place_leaves_room_for_the_cause(void **state) {
    (void)state;
    char place[4000] = {0};
    memset(place, 'x', sizeof place - 1);
    rt_error error;
    error_set(&error, RT_ERROR_IO, "the cause");
    assert_fails_with(fail_within(&error, "%s", place), error, "x: the cause");
    assert_int_equal(error.status, RT_ERROR_IO);
}

static void extensions_match_in_any_case(void **state) {
    (void)state;
    assert_true(text_has_extension("a.b/Model.GLB", ".glb"));
    assert_false(text_has_extension("a.glb/model", ".glb"));
}

static void a_letter_that_ends_in_a0_is_no_space(void **state) {
    (void)state;
    assert_false(text_has_odd_space("voil\xc3\xa0", 6));
    assert_true(text_has_odd_space("voil\xc2\xa0", 6));
    assert_false(text_has_odd_space("voil\xc2\xa0", 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_keep_text_and_lose_control_codes),
        cmocka_unit_test(a_long_place_leaves_room_for_the_cause),
        cmocka_unit_test(extensions_match_in_any_case),
        cmocka_unit_test(a_letter_that_ends_in_a0_is_no_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
