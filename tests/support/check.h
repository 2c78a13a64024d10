// cmocka, and the checks that most tests need.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// base/error.h has its own; tests use fail_msg().
#undef fail
#undef fail_msg
#define fail_msg(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#include "base/error.h"

_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

// `call` returned true or a pointer; otherwise shows the message in `error`.
#define assert_ok(call, error) ((call) ? (void)0 : fail_msg("%s: %s", #call, (error).message))

// `call` returned false or NULL, with a message that contains `text`.
#define assert_fails_with(call, error, text)                                                       \
    check_failure(__FILE__, __LINE__, !(call), &(error), text)
void check_failure(const char *file, int line, bool failed, const rt_error *error,
                   const char *text);

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(__FILE__, __LINE__, #actual, actual, expected, tolerance)
void check_near(const char *file, int line, const char *what, double actual, double expected,
                double tolerance);

// Uniform in [0, 1), the same on every run. `state` is any seed.
double random_unit(uint64_t *state);
