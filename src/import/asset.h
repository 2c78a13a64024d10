// The files that a model refers to. Models come from strangers, so these are confined.
#pragma once

#include <limits.h>

#include "import/model.h"

// Finds `name`, a decoded path that is relative to the model's folder. Fails with RT_ERROR_INPUT
// for a URL or a path that leaves the asset root, and with RT_ERROR_IO for a file that is missing
// or not regular. `found` is the same for all names of one file. Safe on any thread.
bool asset_find(const ModelFile *model, const char *name, char found[PATH_MAX], rt_error *error);

// For formats whose paths are as the author's machine spelled them. Looks for a file within the
// same bounds, taking backslashes for slashes and letters in any case, and dropping leading folders
// until it finds one: from the folder of `referrer`, which is NULL or an earlier result, then from
// the model's. Otherwise like asset_find().
bool asset_search(const ModelFile *model, const char *referrer, const char *name,
                  char found[PATH_MAX], rt_error *error);
