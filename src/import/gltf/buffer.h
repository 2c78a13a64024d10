// Buffers and their views, read and decompressed when first used.
#pragma once

#include "import/gltf/document.h"

typedef struct {
    Span bytes;    // Valid until the document is closed.
    size_t stride; // 0 if the elements are packed.
} BufferView;

// The view that `object` refers to by its required "bufferView". Safe on any thread.
bool buffer_view_open(Document *document, const json_t *object, BufferView *view, rt_error *error);
