// Compiled once per instruction set, with TRACE_ITEM naming the function.
#include "cpu/kernel.h"

#include "kernel/pixel.h"

// As one function, like a shader: structs passed by value then cost nothing.
__attribute__((flatten)) void TRACE_ITEM(const KernelInputs *inputs, const Batch *batch,
                                         uint32_t item, vec3 *sums) {
    kernel_inputs = inputs;
    const uvec2 corner = item_corner(*batch, item), samples = item_samples(*batch, item);
    const uint32_t columns = min(batch->width - corner[0], TILE_SIDE);
    const uint32_t rows = min(batch->height - corner[1], TILE_SIDE);
    for (uint32_t y = 0; y < rows; y++)
        for (uint32_t x = 0; x < columns; x++)
            sums[y * TILE_SIDE + x] =
                trace_pixel(corner[0] + x, corner[1] + y, samples[0], samples[1]);
}
