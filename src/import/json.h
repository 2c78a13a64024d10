// Parsing JSON, with messages that name the usual mistakes.
#pragma once

#include <jansson.h>

#include "base/error.h"

// Skips a byte order mark and refuses duplicate keys. Every number becomes a real, so that 3 and
// 3.0 are alike: read them with json_number_value(). The error gives the line, but no file name.
// Release the result with json_decref().
json_t *json_parse(const uint8_t *data, size_t size, rt_error *error);
