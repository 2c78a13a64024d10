#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void error_set(rt_error *error, rt_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_line(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void error_set_system(rt_error *error, int code) {
    error_set(error, code == ENOMEM ? RT_ERROR_MEMORY : RT_ERROR_IO, "%s", strerror(code));
}

void error_prefix(rt_error *error, const char *format, ...) {
    // Half the room, so that a long name cannot push the cause out.
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    text_format_line(place, sizeof place, format, arguments);
    va_end(arguments);

    const rt_error cause = *error;
    error_set(error, cause.status, "%s: %s", place, cause.message);
}
