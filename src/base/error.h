// Filling in an rt_error. Functions return false or NULL once they have done so.
#pragma once

#include <rt/rt.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void error_set(rt_error *error, rt_status status, const char *format, ...) PRINTF_LIKE(3);

// Puts "<text>: " before the message, to say where the failure happened.
void error_prefix(rt_error *error, const char *format, ...) PRINTF_LIKE(2);

// The system's words for an errno `code`. ENOMEM is RT_ERROR_MEMORY, and all else RT_ERROR_IO.
void error_set_system(rt_error *error, int code);

// For `return fail(...)`. Macros, so that compilers and analysers see that the result is false.
#define fail(error, status, ...) (error_set(error, status, __VA_ARGS__), false)
#define fail_within(error, ...) (error_prefix(error, __VA_ARGS__), false)
#define fail_system(error, code) (error_set_system(error, code), false)
#define fail_memory(error) fail(error, RT_ERROR_MEMORY, "out of memory")

// Whether the work may go on without the part that failed with `cause`. Lack of memory says nothing
// about that part, and would make the result depend on luck, so it becomes `error`.
static inline bool error_is_tolerable(const rt_error *cause, rt_error *error) {
    if (cause->status != RT_ERROR_MEMORY)
        return true;
    *error = *cause;
    return false;
}

// Passes on a reader's refusal of a value that came from the caller, not from a file.
static inline bool fail_as_argument(rt_error *error) {
    if (error->status == RT_ERROR_INPUT)
        error->status = RT_ERROR_ARGUMENT;
    return false;
}
