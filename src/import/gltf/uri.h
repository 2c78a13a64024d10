// The URIs of buffers and images.
#pragma once

#include "import/gltf/document.h"

bool uri_is_data(const char *uri);

// The content of a data URI or of a percent-encoded path. A path fails as in asset_find().
// The document keeps the content. For one thread at a time.
bool uri_read(Document *document, const char *uri, Span *content, rt_error *error);
