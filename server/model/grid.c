/* A scene's instances, in rows. */
#include <inttypes.h>
#include <stdio.h>

#include "check.h"
#include "internal.h"

static bool count_copies(const Tl__Grid *grid, double *copies, tl_error *error)
{
    if (grid->n_count != 3)
        return tl_fail_at(error, "count", "a grid needs three counts, as [x, y, z]");
    for (int axis = 0; axis < 3; axis++) {
        if (!tl_check_range("count", grid->count[axis], 1, TL_MAX_BODIES, error))
            return false;
        *copies *= grid->count[axis];
    }
    return true;
}

/* Adds to the sum of the instances before it. */
static bool check_room(const tl_model *model, const Tl__Instance *instance, tl_bulk *sum, tl_error *error)
{
    double copies = 1;
    if (instance->grid && !count_copies(instance->grid, &copies, error))
        return tl_fail_within(error, "grid");
    tl_add_bulk(sum, tl_template_bulk(model, instance->template_), copies);
    return tl_check_room_for(model, *sum, error) || (instance->grid && tl_fail_within(error, "grid"));
}

static bool add_copies(tl_model *model, const Tl__Instance *instance, tl_error *error)
{
    const Tl__Grid *grid = instance->grid;
    if (!grid)
        return tl_add_instance(model, instance, error);
    tl_point first = {0}, spacing = {0};
    if (!tl_check_given("spacing", grid->n_spacing > 0, error) ||
        !tl_check_place("spacing", TL_LIST(grid, spacing), &spacing, error))
        return tl_fail_within(error, "grid");
    if (!tl_check_name(instance->name, error) ||
        !tl_check_place("position", TL_LIST(instance, position), &first, error))
        return false;

    Tl__Instance copy = *instance;
    copy.grid = NULL;
    copy.n_position = 3;
    for (uint32_t i = 0; i / grid->count[0] / grid->count[1] < grid->count[2]; i++) {
        uint32_t x = i % grid->count[0], y = i / grid->count[0] % grid->count[1],
                 z = i / grid->count[0] / grid->count[1];
        char name[TL_MAX_NAME_BYTES + sizeof "4294967295"];
        snprintf(name, sizeof name, "%s%" PRIu32, instance->name, i + 1);
        copy.name = instance->name[0] ? name : instance->name;
        copy.position = (double[]){first.x + x * spacing.x, first.y + y * spacing.y, first.z + z * spacing.z};
        if (!tl_add_instance(model, &copy, error))
            return false;
    }
    return true;
}

/* All are counted before any is made, so that too many are refused at once. */
bool tl_add_instances(tl_model *model, tl_error *error)
{
    const Tl__Scene *scene = model->scene;
    tl_bulk sum = {0};
    for (size_t i = 0; i < scene->n_instances; i++)
        if (!check_room(model, scene->instances[i], &sum, error))
            return tl_fail_within(error, "instances[%zu]", i);
    for (size_t i = 0; i < scene->n_instances; i++)
        if (!add_copies(model, scene->instances[i], error))
            return tl_fail_within(error, "instances[%zu]", i);
    return true;
}
