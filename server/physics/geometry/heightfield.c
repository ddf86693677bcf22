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
TL_INLINE void visit_triangle(const walk *over, tl_triangle *triangle, tl_vec3 area)
{
    const tl_vec3 *own = triangle->corners;
    const tl_vec3 *beyond = triangle->beyond;
    tl_quad from = {own[0].y, own[1].y, own[2].y, 0};
    tl_quad bends =
        (from - __builtin_shufflevector(from, from, 2, 0, 1, 3)) +
        (__builtin_shufflevector(from, from, 1, 2, 0, 3) - (tl_quad){beyond[0].y, beyond[1].y, beyond[2].y, 0});
    triangle->sharp = tl_quad_bits(bends > TL_FLAT_BEND / 2 * over->field->spacing);
    triangle->rough = tl_quad_bits(bends > ROUGH_BEND * over->field->spacing);
    triangle->normal = tl_scale(area, 1 / tl_length(area));
    over->visit(over->context, triangle);
}

TL_INLINE tl_vec3 sample_at(const tl_heightfield *field, int32_t column, int32_t row)
{
    return (tl_vec3){(float)column * field->spacing, height_at(field, column, row), (float)row * field->spacing};
}

static bool reaches(range heights, float a, float b, float c)
{
    return tl_max(a, tl_max(b, c)) >= heights.low && tl_min(a, tl_min(b, c)) <= heights.high;
}

static void visit_cell(const walk *over, int32_t column, int32_t row, range heights)
{
    const tl_heightfield *field = over->field;
    const float *sample = field->heights + (size_t)row * field->columns + (size_t)column;
    float spacing = field->spacing;
    tl_vec3 near = {(float)column * spacing, sample[0], (float)row * spacing};
    tl_vec3 far = {(float)(column + 1) * spacing, sample[field->columns + 1], (float)(row + 1) * spacing};
    tl_vec3 along_x = {far.x, sample[1], near.z};
    tl_vec3 along_z = {near.x, sample[field->columns], far.z};
    uint32_t past = tl_sides_past(over->sweep, near) & tl_sides_past(over->sweep, far);
    if (!(past & tl_sides_past(over->sweep, along_z)) && reaches(heights, near.y, along_z.y, far.y))
        visit_triangle(over,
                       &(tl_triangle){{near, along_z, far},
                                      .beyond = {sample_at(field, column - 1, row),
                                                 sample_at(field, column + 1, row + 2), along_x}},
                       (tl_vec3){along_z.y - far.y, spacing, near.y - along_z.y});
    if (!(past & tl_sides_past(over->sweep, along_x)) && reaches(heights, near.y, far.y, along_x.y))
        visit_triangle(over,
                       &(tl_triangle){{near, far, along_x},
                                      .beyond = {along_z, sample_at(field, column + 2, row + 1),
                                                 sample_at(field, column, row - 1)}},
                       (tl_vec3){near.y - along_x.y, spacing, along_x.y - far.y});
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
        visit_cell(over, columns.first, row, covered(over, 1, here));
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
    for (int32_t row = ends[2]; row <= ends[3]; row++)
        for (int32_t column = ends[0]; column <= ends[1]; column++)
            visit_cell(over, column, row, (range){box.low.y, box.high.y});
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
