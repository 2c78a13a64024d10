// One function per file format that rt_image_save() offers.
#pragma once

#include "base/output.h"

typedef bool ImageWriter(const rt_image *image, const rt_save_options *options, Output *output,
                         rt_error *error);

ImageWriter write_ppm, write_pfm, write_png, write_radiance, write_exr;
