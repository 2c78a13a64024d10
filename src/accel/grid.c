#include "accel/grid.h"

#include "base/memory.h"

#define CELLS_PER_BOX 3.0f
enum {
    MOST_ENTRIES_PER_BOX = 12,
    MOST_CROWDING = 8, // How many share a cell with the average entry.
};

// Boxes also enter the cells that they miss by this share of a side, for the walk's rounding.
#define MARGIN 1e-3f

typedef struct {
    uint32_t low[3], high[3];
} CellRange;

// Cubic cells. An axis along which the boxes lie in a single layer gets just that one.
static vec3 cells_along(vec3 size, float side) {
    return max(floor(size / side + 0.999f), splat(1));
}

static Grid choose_layout(const Bounds *boxes, uint32_t count) {
    Bounds all = bounds_empty();
    for (uint32_t i = 0; i < count; i++)
        all = bounds_union(all, boxes[i]);
    const vec3 size = all.high - all.low;

    float side = max_component(size);
    for (;;) {
        const vec3 finer = cells_along(size, side * 0.97f);
        if (finer[0] * finer[1] * finer[2] > CELLS_PER_BOX * (float)count)
            break;
        side *= 0.97f;
    }
    const vec3 cells = cells_along(size, side);
    side = max(side, max_component(size / cells));
    const uint32_t row = (uint32_t)cells[0], layer = row * (uint32_t)cells[1];
    return (Grid){.low = pack(all.low),
                  .cell_size = side,
                  .size = pack(size / side),
                  .inverse_cell_size = 1 / side,
                  .row_stride = row,
                  .layer_stride = layer,
                  .last_cell = layer * (uint32_t)cells[2] - 1};
}

static CellRange cells_touched(const Grid *layout, Bounds box) {
    const uint32_t last[3] = {layout->row_stride - 1, layout->layer_stride / layout->row_stride - 1,
                              layout->last_cell / layout->layer_stride};
    const vec3 low = (box.low - unpack(layout->low)) * layout->inverse_cell_size - MARGIN;
    const vec3 high = (box.high - unpack(layout->low)) * layout->inverse_cell_size + MARGIN;
    CellRange range;
    for (int axis = 0; axis < 3; axis++) {
        range.low[axis] = min((uint32_t)max(low[axis], 0.0f), last[axis]);
        range.high[axis] = min((uint32_t)high[axis], last[axis]);
    }
    return range;
}

// Without entries, counts each cell's boxes in `starts`. With them, expects each cell's end there,
// and fills the cell backwards to its start. Gives up once there are too many.
static bool visit_cells(const Bounds *boxes, uint32_t count, BoxGrid *grid) {
    const Grid *layout = &grid->layout;
    uint32_t visits = 0;
    for (uint32_t i = 0; i < count && visits <= MOST_ENTRIES_PER_BOX * count; i++) {
        const CellRange range = cells_touched(layout, boxes[i]);
        for (uint32_t z = range.low[2]; z <= range.high[2]; z++)
            for (uint32_t y = range.low[1]; y <= range.high[1]; y++)
                for (uint32_t x = range.low[0]; x <= range.high[0]; x++, visits++) {
                    uint32_t *start =
                        &grid->starts[z * layout->layer_stride + y * layout->row_stride + x];
                    if (grid->entries)
                        grid->entries[--*start] = i;
                    else
                        ++*start;
                }
    }
    return visits <= MOST_ENTRIES_PER_BOX * count;
}

// Turns counts into ends, and says whether the cells are evenly filled.
static bool accumulate_counts(BoxGrid *grid) {
    uint64_t neighbours = 0;
    uint32_t fullest = 0;
    for (uint32_t cell = 0; cell <= grid->layout.last_cell + 1; cell++) {
        const uint32_t count = grid->starts[cell];
        neighbours += (uint64_t)count * count;
        fullest = max(fullest, count);
        grid->entry_count += count;
        grid->starts[cell] = grid->entry_count;
    }
    return fullest < 1u << GRID_COUNT_BITS &&
           neighbours <= (uint64_t)MOST_CROWDING * grid->entry_count;
}

bool grid_build(const Bounds *boxes, uint32_t count, BoxGrid *grid, rt_error *error) {
    *grid = (BoxGrid){.layout = choose_layout(boxes, count)};
    grid->starts = ALLOCATE(uint32_t, (size_t)grid->layout.last_cell + 2, error);
    if (!grid->starts)
        return false;
    const bool suits = visit_cells(boxes, count, grid) && accumulate_counts(grid);
    grid->entries = suits ? ALLOCATE(uint32_t, grid->entry_count, error) : NULL;
    if (grid->entries)
        return visit_cells(boxes, count, grid);
    grid_free(grid);
    return !suits;
}

void grid_free(BoxGrid *grid) {
    free(grid->starts);
    free(grid->entries);
    *grid = (BoxGrid){0};
}
