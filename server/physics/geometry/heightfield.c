/* Only the heights are stored. Triangles and their sharp edges are worked out as they are visited. */
#include <string.h>

#include "geometry/geometry.h"

/* A change of slope. */
#define ROUGH_BEND 0.7F

typedef struct walk {
    const tl_heightfield *field;
    const tl_sweep *sweep;
    tl_vec3 half; /* The sweep's, with room for rounding. */
    tl_triangle_visitor *visit;
    void *context;
} walk;

typedef struct range {
    float low, high;
} range;

/* Cells along one axis, in the order in which the sweep meets them. */
typedef struct cells {
    int32_t first, count, step;
} cells;

tl_status tl_heightfield_create(const float *heights, uint32_t columns, uint32_t rows, float spacing,
                                tl_geometry **heightfield)
{
    size_t count = (size_t)columns * rows;
    if (columns < 2 || rows < 2 || count > TL_MAX_SAMPLES || !tl_in_range(spacing, (float)TL_MIN_LENGTH, TL_MAX_LENGTH))
        return TL_INVALID;
    tl_box bounds = {{0, INFINITY, 0}, {(float)(columns - 1) * spacing, -INFINITY, (float)(rows - 1) * spacing}};
    for (size_t i = 0; i < count; i++) {
        if (!tl_in_range(heights[i], -TL_MAX_LENGTH, TL_MAX_LENGTH))
            return TL_INVALID;
        bounds.low.y = tl_min(bounds.low.y, heights[i]);
        bounds.high.y = tl_max(bounds.high.y, heights[i]);
    }
    if (!tl_within(bounds.high, TL_MAX_LENGTH))
        return TL_INVALID;

    tl_geometry *made = tl_geometry_allocate(TL_SHAPE_HEIGHTFIELD, count * sizeof *heights);
    made->bounds = bounds;
    made->heightfield =
        (tl_heightfield){memcpy(made->storage, heights, count * sizeof *heights), columns, rows, spacing};
    made->hash = columns;
    tl_geometry_digest(made, &spacing, sizeof spacing);
    tl_geometry_digest(made, heights, count * sizeof *heights);
    *heightfield = made;
    return TL_OK;
}

/* Beyond the rim the ground falls away, which makes the rim sharp. */
static float height_at(const tl_heightfield *field, int32_t column, int32_t row)
{
    if ((uint32_t)column >= field->columns || (uint32_t)row >= field->rows)
        return -INFINITY;
    return field->heights[(size_t)row * field->columns + (size_t)column];
}

/* Two neighboring triangles make a parallelogram from above. It is convex if the shared diagonal is the higher one. */
TL_INLINE void visit_triangle(const walk *over, tl_vec3 a, tl_vec3 b, tl_vec3 c, tl_vec3 past_ab, tl_vec3 past_bc,
                              tl_vec3 past_ca, tl_vec3 area)
{
    tl_quad own = {a.y, b.y, c.y, 0};
    tl_quad bends = (own - __builtin_shufflevector(own, own, 2, 0, 1, 3)) +
                    (__builtin_shufflevector(own, own, 1, 2, 0, 3) - (tl_quad){past_ab.y, past_bc.y, past_ca.y, 0});
    tl_triangle triangle = {{a, b, c},
                            tl_scale(area, 1 / tl_length(area)),
                            tl_quad_bits(bends > TL_FLAT_BEND / 2 * over->field->spacing),
                            tl_quad_bits(bends > ROUGH_BEND * over->field->spacing),
                            {past_ab, past_bc, past_ca}};
    over->visit(over->context, &triangle);
}

TL_INLINE tl_vec3 sample_at(const tl_heightfield *field, int32_t column, int32_t row)
{
    return (tl_vec3){(float)column * field->spacing, height_at(field, column, row), (float)row * field->spacing};
}

/* `halves` has bit 0 for the triangle on the side of +z, and bit 1 for the other. */
static void visit_halves(const walk *over, int32_t column, int32_t row, uint32_t halves)
{
    const tl_heightfield *field = over->field;
    const float *sample = field->heights + (size_t)row * field->columns + (size_t)column;
    float spacing = field->spacing;
    tl_vec3 near = {(float)column * spacing, sample[0], (float)row * spacing};
    tl_vec3 far = {(float)(column + 1) * spacing, sample[field->columns + 1], (float)(row + 1) * spacing};
    tl_vec3 along_x = {far.x, sample[1], near.z};
    tl_vec3 along_z = {near.x, sample[field->columns], far.z};
    if (halves & 1)
        visit_triangle(over, near, along_z, far, sample_at(field, column - 1, row),
                       sample_at(field, column + 1, row + 2), along_x,
                       (tl_vec3){along_z.y - far.y, spacing, near.y - along_z.y});
    if (halves & 2)
        visit_triangle(over, near, far, along_x, along_z, sample_at(field, column + 2, row + 1),
                       sample_at(field, column, row - 1), (tl_vec3){near.y - along_x.y, spacing, along_x.y - far.y});
}

/* As tl_sides_past. `flat` is what the sample's x and z add along the slabs. */
TL_INLINE uint32_t sides_past(const tl_slabs *slabs, tl_quad flat, float height)
{
    tl_quad along = flat + slabs->y * height;
    return tl_quad_bits(along < slabs->low) | tl_quad_bits(along > slabs->high) << 4;
}

TL_INLINE void visit_cells(const walk *over, const tl_slabs *slabs, int32_t first, int32_t last, int32_t row)
{
    const tl_heightfield *field = over->field;
    const float *near_row = field->heights + (size_t)row * field->columns;
    const float *far_row = near_row + field->columns;
    tl_vec3 center = over->sweep->center;
    tl_quad across = slabs->z * ((float)row * field->spacing - center.z);
    tl_quad next_row = slabs->z * field->spacing;
    uint32_t near = 0;
    uint32_t along_z = 0;
    for (int32_t column = first; column <= last + 1; column++) {
        tl_quad flat = across + slabs->x * ((float)column * field->spacing - center.x);
        uint32_t along_x = sides_past(slabs, flat, near_row[column] - center.y);
        uint32_t far = sides_past(slabs, flat + next_row, far_row[column] - center.y);
        if (column > first && !(near & far & along_z && near & far & along_x))
            visit_halves(over, column - 1, row, (near & far & along_z ? 0 : 1) | (near & far & along_x ? 0 : 2));
        near = along_x;
        along_z = far;
    }
}

static tl_slabs slab_of(const walk *over, range heights)
{
    float middle = over->sweep->center.y;
    return (tl_slabs){.y = {1}, .low = {heights.low - middle}, .high = {heights.high - middle}};
}

/* The part of `time` in which the box overlaps the slab. */
static range while_within(const walk *over, int axis, range slab, range time)
{
    float center = tl_component(over->sweep->center, axis);
    float half = tl_component(over->half, axis);
    float rate = tl_sweep_rate(tl_component(over->sweep->path, axis));
    float first = (slab.low - half - center) * rate;
    float second = (slab.high + half - center) * rate;
    return (range){tl_max(time.low, tl_min(first, second)),
                   tl_min(tl_min(time.high, over->sweep->limit), tl_max(first, second))};
}

static range covered(const walk *over, int axis, range time)
{
    float center = tl_component(over->sweep->center, axis);
    float half = tl_component(over->half, axis);
    float first = tl_component(over->sweep->path, axis) * time.low;
    float second = tl_component(over->sweep->path, axis) * time.high;
    return (range){center + tl_min(first, second) - half, center + tl_max(first, second) + half};
}

static cells cells_covered(const walk *over, int axis, range time)
{
    if (time.low > time.high)
        return (cells){0};
    range span = covered(over, axis, time);
    int32_t last = (int32_t)(axis == 0 ? over->field->columns : over->field->rows) - 2;
    int32_t ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = (int32_t)tl_clamp((i ? span.high : span.low) / over->field->spacing, 0, TL_MAX_SAMPLES);
        ends[i] = ends[i] < last ? ends[i] : last;
    }
    bool back = tl_component(over->sweep->path, axis) < 0;
    return (cells){ends[back], ends[1] - ends[0] + 1, back ? -1 : 1};
}

static range while_over(const walk *over, int axis, int32_t cell, range time)
{
    float spacing = over->field->spacing;
    return while_within(over, axis, (range){(float)cell * spacing, (float)(cell + 1) * spacing}, time);
}

static void visit_row(const walk *over, int32_t row, range time)
{
    for (cells columns = cells_covered(over, 0, time); columns.count > 0; columns.count--) {
        range here = while_over(over, 0, columns.first, time);
        if (here.low > over->sweep->limit)
            return;
        tl_slabs heights = slab_of(over, covered(over, 1, here));
        visit_cells(over, &heights, columns.first, columns.first, row);
        columns.first += columns.step;
    }
}

/* A path shorter than a cell is not worth following. */
static void visit_box(const walk *over, const tl_box *bounds)
{
    tl_box box =
        tl_box_sweep(tl_box_around(over->sweep->center, over->half), tl_scale(over->sweep->path, over->sweep->limit));
    if (!tl_box_overlaps(box, *bounds))
        return;
    const tl_heightfield *field = over->field;
    tl_quad places = (tl_quad){box.low.x, box.high.x, box.low.z, box.high.z} / field->spacing;
    const float lasts[] = {(float)(field->columns - 2), (float)(field->rows - 2)};
    int32_t ends[4];
    for (int i = 0; i < 4; i++)
        ends[i] = (int32_t)tl_clamp(places[i], 0, lasts[i / 2]);
    tl_slabs slabs = over->sweep->slabs ? *over->sweep->slabs : slab_of(over, (range){box.low.y, box.high.y});
    for (int32_t row = ends[2]; row <= ends[3]; row++)
        visit_cells(over, &slabs, ends[0], ends[1], row);
}

void tl_heightfield_sweep(const tl_geometry *geometry, const tl_sweep *sweep, tl_triangle_visitor *visit, void *context)
{
    walk over = {&geometry->heightfield, sweep, tl_sweep_padded_half(sweep), visit, context};
    if (tl_within(tl_scale(sweep->path, sweep->limit), over.field->spacing)) {
        visit_box(&over, &geometry->bounds);
        return;
    }
    range time = {0, sweep->limit};
    for (int axis = 0; axis < 3; axis++) {
        range slab = {tl_component(geometry->bounds.low, axis), tl_component(geometry->bounds.high, axis)};
        time = while_within(&over, axis, slab, time);
    }
    for (cells rows = cells_covered(&over, 2, time); rows.count > 0; rows.count--) {
        range here = while_over(&over, 2, rows.first, time);
        if (here.low > sweep->limit)
            return;
        visit_row(&over, rows.first, here);
        rows.first += rows.step;
    }
}

uint32_t tl_heightfield_neighbors(const tl_geometry *geometry, tl_vec3 corner, tl_vec3 neighbors[6])
{
    static const int32_t steps[6][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}};
    const tl_heightfield *field = &geometry->heightfield;
    int32_t column = (int32_t)(corner.x / field->spacing + 0.5F);
    int32_t row = (int32_t)(corner.z / field->spacing + 0.5F);
    uint32_t count = 0;
    for (int i = 0; i < 6; i++) {
        neighbors[count] = sample_at(field, column + steps[i][0], row + steps[i][1]);
        count += isfinite(neighbors[count].y) != 0;
    }
    return count;
}
