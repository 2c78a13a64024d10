// From films to the picture.
#pragma once

#include "render/record.h"

// The picture so far, with its record and as much of the raw films as `keep` says.
rt_image *develop(const Reel *reel, Keep keep, uint32_t threads, rt_error *error);

// The same for a reel that is not needed again, which saves memory and time.
rt_image *develop_last(Reel *reel, Keep keep, uint32_t threads, rt_error *error);
