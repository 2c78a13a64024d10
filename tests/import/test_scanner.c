#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "import/scanner.h"
#include "support/check.h"

static bool parse(const char *text, double *number) {
    Scanner scanner = {text, text};
    return scanner_try_number(&scanner, number);
}

static void assert_like_strtod(const char *text, double relative_error) {
    double number;
    assert_true(parse(text, &number));
    const double expected = strtod(text, NULL);
    assert_near(number, expected, fabs(expected) * relative_error);
}

static void short_numbers_are_exact_and_long_ones_nearly(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[128];
        const double unit = 2 * random_unit(&seed) - 1;
        snprintf(text, sizeof text, "%.*f", i % 9, unit * 1e6);
        assert_like_strtod(text, 0);
        snprintf(text, sizeof text, "%.*E", i % 40, unit * pow(10, i % 81 - 40));
        assert_like_strtod(text, 1e-15);
    }
    const char *forms[] = {"+1",
                           ".5",
                           "-.5",
                           "5.",
                           "1e3",
                           "1.e-003",
                           "0e999",
                           "1e-99999999999999999999",
                           "0.00000000000000000000000000125",
                           "000000000000000000000000012#"};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_like_strtod(forms[i], 1e-15);
}

static void only_whole_words_are_numbers(void **state) {
    (void)state;
    const char *words[] = {"",    "-",     ".",    "e5",    "1e",  "1e+",
                           "1,5", "1.2.3", "0x10", "1.png", "nano"};
    double number;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_false(parse(words[i], &number));
    const char *non_finite[] = {"NaN", "-inf", "-nan(ind)", "-1.#IND00", "1.#QNAN0", "1e999"};
    for (size_t i = 0; i < COUNT_OF(non_finite); i++)
        assert_true(parse(non_finite[i], &number) && !isfinite(number));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_numbers_are_exact_and_long_ones_nearly),
        cmocka_unit_test(only_whole_words_are_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
