#include "support/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_failure(const char *file, int line, bool failed, const rt_error *error,
                   const char *text) {
    if (!failed)
        fail_at(file, line, "succeeded, but should fail with \"%s\"", text);
    if (!strstr(error->message, text))
        fail_at(file, line, "\"%s\" does not contain \"%s\"", error->message, text);
}

void check_near(const char *file, int line, const char *what, double actual, double expected,
                double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_at(file, line, "%s is %.9g, not %.9g +- %.3g", what, actual, expected, tolerance);
}

double random_unit(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) * 0x1p-53;
}
