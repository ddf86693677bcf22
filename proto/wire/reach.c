#include "wire/reach.h"

#include <math.h>

double tl_offset_length(const double *vector, size_t count)
{
    return count == 3 ? hypot(hypot(vector[0], vector[1]), vector[2]) : 0;
}

static double geometry_reach(const Tl__Shape *shape)
{
    double most = 0;
    if (shape->kind_case == TL__SHAPE__KIND_HEIGHTFIELD) {
        const Tl__Heightfield *field = shape->heightfield;
        for (size_t i = 0; i < field->n_heights; i++)
            most = fmax(most, fabsf(field->heights[i]));
        return hypot(field->spacing * hypot(field->columns, field->rows), most);
    }
    const Tl__Points *points = shape->kind_case == TL__SHAPE__KIND_HULL ? shape->hull->points : shape->mesh->vertices;
    for (size_t i = 0; points && i + 3 <= points->n_xyz; i += 3)
        most = fmax(most, tl_offset_length((double[]){points->xyz[i], points->xyz[i + 1], points->xyz[i + 2]}, 3));
    return most;
}

double tl_shape_reach(const Tl__Shape *shape)
{
    switch (shape->kind_case) {
    case TL__SHAPE__KIND_BOX:
        return tl_offset_length(shape->box->size, shape->box->n_size) / 2;
    case TL__SHAPE__KIND_SPHERE:
        return shape->sphere->radius;
    case TL__SHAPE__KIND_CAPSULE:
        return shape->capsule->radius + shape->capsule->length / 2;
    case TL__SHAPE__KIND_HULL:
    case TL__SHAPE__KIND_MESH:
    case TL__SHAPE__KIND_HEIGHTFIELD:
        return geometry_reach(shape);
    default:
        return 0;
    }
}
