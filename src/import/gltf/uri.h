// The URIs of buffers and images.
#pragma once

#include "import/model.h"

bool uri_is_data(const char *uri);

// The content of a data URI or of a percent-encoded path. A path fails as in asset_read().
bool uri_read(const ModelFile *model, const char *uri, Bytes *content, rt_error *error);
