// The files that a model refers to. Models come from strangers, so these are confined.
#pragma once

#include "import/model.h"

// Reads `name`, a decoded path that is relative to the model's folder. Fails with RT_ERROR_INPUT
// for a URL or a path that leaves the asset root, and with RT_ERROR_IO for a file that is missing
// or not regular. Safe on any thread.
bool asset_read(const ModelFile *model, const char *name, Bytes *content, rt_error *error);
