/* Landscapes: grounds, and the vehicles that ride them. All are the scene's. */
#include <math.h>

#include "check.h"
#include "internal.h"

bool tl_sample_heightfield(const Tl__Scene *scene, Tl__Shape *shape, tl_pool *pool, tl_error *error)
{
    Tl__Heightfield *field = shape->heightfield;
    size_t count = (size_t)field->columns * field->rows;
    if (field->file || field->n_heights > 0)
        return tl_fail_at(error, "expression", "it gives the heights, so \"file\" and \"heights\" cannot");
    if (count == 0 || count > TL_MAX_SAMPLES)
        return tl_fail_at(error, "expression", "it needs \"columns\" and \"rows\", for up to %d samples",
                          TL_MAX_SAMPLES);
    tl_parameter *items = tl_pool_allocate(pool, scene->n_parameters, sizeof *items);
    for (size_t i = 0; i < scene->n_parameters; i++)
        items[i] = (tl_parameter){scene->parameters[i]->name, scene->parameters[i]->value};
    tl_vocabulary known = {{items, (uint32_t)scene->n_parameters}, (const char *[]){"x", "z"}, 2};
    if (!tl_check_expression("expression", field->expression, &known, error))
        return false;

    const double *corner = shape->n_position == 3 ? shape->position : (const double[3]){0};
    tl_expression_error unused;
    field->heights = tl_pool_allocate(pool, count, sizeof *field->heights);
    field->n_heights = count;
    (void)tl_sample_height(field->expression, known.parameters, corner[0], corner[2], field->spacing, field->columns,
                           field->rows, field->heights, &unused);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / field->columns;
        if (isnan(field->heights[i]))
            return tl_fail_at(error, "expression", "it is not finite, or is past %g m, at x = %g, z = %g",
                              TL_MAX_LENGTH, corner[0] + (double)(i % field->columns) * field->spacing,
                              corner[2] + (double)row * field->spacing);
    }
    return true;
}

static bool is_turned(const double *rotation, size_t count)
{
    return count == 4 && (rotation[0] != 0 || rotation[1] != 0 || rotation[2] != 0);
}

static bool check_ground(const Tl__Body *ground, tl_error *error)
{
    if (ground->motion != TL__BODY__MOTION__STATIC)
        return tl_fail_at(error, "ground", "\"%s\" is not static", ground->name);
    if (ground->n_shapes == 0 || ground->shapes[0]->kind_case != TL__SHAPE__KIND_HEIGHTFIELD)
        return tl_fail_at(error, "ground", "the first shape of \"%s\" must be a heightfield", ground->name);
    if (is_turned(ground->rotation, ground->n_rotation) ||
        is_turned(ground->shapes[0]->rotation, ground->shapes[0]->n_rotation))
        return tl_fail_at(error, "ground", "\"%s\" and its heightfield must not be turned", ground->name);
    return true;
}

static double along(const double *position, size_t count, size_t axis)
{
    return count == 3 ? position[axis] : 0;
}

/* Past the edge it would be set on a ground that is not there, and fall for ever. */
static bool check_start(const Tl__Body *ground, const Tl__Body *vehicle, tl_error *error)
{
    const Tl__Shape *shape = ground->shapes[0];
    const Tl__Heightfield *field = shape->heightfield;
    for (size_t axis = 0; axis < 3; axis += 2) {
        double low =
            along(ground->position, ground->n_position, axis) + along(shape->position, shape->n_position, axis);
        double high = low + ((axis == 0 ? field->columns : field->rows) - 1) * field->spacing;
        double place = along(vehicle->position, vehicle->n_position, axis);
        if (place < low || place > high)
            return tl_fail_at(error, "body", "\"%s\" starts at %c = %g, but \"%s\" reaches only from %g to %g",
                              vehicle->name, "xyz"[axis], place, ground -> name, low, high);
    }
    return true;
}

static bool add_ride(tl_model *model, tl_model_body *ground, tl_model_body *body, const Tl__Vehicle *vehicle,
                     bool keep_pose, tl_error *error)
{
    const char *name = body->description->name;
    if (!tl_check_placeable(body, error) ||
        !tl_check_range("clearance", vehicle->clearance, -TL_MAX_LENGTH, TL_MAX_LENGTH, error))
        return false;
    if (!keep_pose && !vehicle->stick && !check_start(ground->source->body, body->description, error))
        return false;
    tl_ride_def def = {.vehicle = body->handle,
                       .ground = ground->handle,
                       .height = ground->source->body->shapes[0]->heightfield->expression,
                       .parameters = model->assets->parameters,
                       .has_clearance = vehicle->has_clearance,
                       .clearance = (float)vehicle->clearance,
                       .stick = vehicle->stick,
                       .keep_pose = keep_pose};
    if (tl_ride_create(model->world, &def) != TL_OK)
        return tl_fail_at(error, "body", "the ground has no finite height and slope under \"%s\"", name);
    body->rides = true;
    return true;
}

/* In a restored model, a ride is left out if one of its bodies has been removed. */
static bool add_landscape(tl_model *model, const tl_model *start, const Tl__Landscape *landscape, tl_error *error)
{
    const tl_model_body *first_ground = tl_body_named(start, "ground", landscape->ground, error);
    if (!first_ground || !check_ground(first_ground->description, error))
        return false;
    tl_model_body *ground = tl_body_with_id(model, first_ground->id);
    if (ground && ground->source != first_ground->source)
        return tl_fail_at(error, "ground", "the save has another body in the place of \"%s\"", landscape->ground);
    for (size_t i = 0; i < landscape->n_vehicles; i++) {
        const tl_model_body *first = tl_body_named(start, "body", landscape->vehicles[i]->body, error);
        tl_model_body *body = first ? tl_body_with_id(model, first->id) : NULL;
        if (ground)
            ground->is_ridden = true;
        if (!first || (ground && body && !add_ride(model, ground, body, landscape->vehicles[i], model != start, error)))
            return tl_fail_within(error, "vehicles[%zu]", i);
    }
    return true;
}

bool tl_add_landscapes(tl_model *model, const tl_model *start, tl_error *error)
{
    for (size_t i = 0; i < model->scene->n_landscapes; i++)
        if (!add_landscape(model, start, model->scene->landscapes[i], error))
            return tl_fail_within(error, "landscapes[%zu]", i);
    return true;
}
