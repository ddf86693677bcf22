/* Which mechanisms there are. All are the scene's, and each lasts until one of its bodies is removed. */
#include <float.h>
#include <string.h>

#include "check.h"
#include "internal.h"
#include "proto/number.h"

static bool locks_any(const Tl__Lock *lock)
{
    return lock && lock->n_position + lock->n_rotation > 0;
}

bool tl_check_placeable(const tl_model_body *body, tl_error *error)
{
    const char *name = body->description->name;
    if (body->description->motion != TL__BODY__MOTION__DYNAMIC)
        return tl_fail_at(error, "body", "\"%s\" is not dynamic, so a mechanism cannot move it", name);
    if (locks_any(body->description->lock))
        return tl_fail_at(error, "body", "\"%s\" has a lock; leave that to the mechanism", name);
    if (body->mechanism)
        return tl_fail_at(error, "body", "\"%s\" is already placed by mechanisms[%u]", name, body->mechanism->index);
    return !body->rides || tl_fail_at(error, "body", "\"%s\" already rides a landscape", name);
}

static bool claim(tl_model_mechanism *mechanism, size_t place, tl_model_body *body, tl_error *error)
{
    if (!tl_check_placeable(body, error))
        return false;
    mechanism->bodies[place] = body;
    body->mechanism = mechanism;
    return true;
}

static tl_point position_of(const tl_model *model, const tl_model_body *body)
{
    tl_body_state state;
    (void)tl_body_get_state(model->world, body->handle, &state);
    return state.position;
}

static const char *spell(tl_pool *pool, double value)
{
    return tl_pool_keep(pool, tl_number_format(value).text);
}

static void attach(const tl_model_mechanism *mechanism, tl_pool *pool, tl_mechanism_plan *plan)
{
    for (uint32_t i = 0; i < plan->def.body_count; i++) {
        tl_placement_def *def = &plan->bodies[i];
        def->body = mechanism->bodies[i]->handle;
        if (def->position[0])
            continue;
        def->position[0] = spell(pool, mechanism->origins[i].x);
        def->position[1] = spell(pool, mechanism->origins[i].y);
        def->position[2] = spell(pool, mechanism->origins[i].z);
    }
}

/* NULL on failure. The mechanism has no bodies yet. */
static tl_model_mechanism *prepare(tl_model *model, uint32_t index, tl_pool *pool, tl_mechanism_plan *plan,
                                   tl_error *error)
{
    const Tl__Mechanism *description = model->scene->mechanisms[index];
    if (!tl_plan_mechanism(description, model->assets->parameters, pool, plan, error))
        return NULL;
    model->mechanisms[index] =
        (tl_model_mechanism){.description = description,
                             .index = index,
                             .bodies = tl_pool_allocate(&model->pool, description->n_bodies, sizeof(tl_model_body *)),
                             .origins = tl_pool_allocate(&model->pool, description->n_bodies, sizeof(tl_point))};
    return &model->mechanisms[index];
}

static bool create(tl_model *model, tl_model_mechanism *mechanism, const tl_mechanism_def *def, tl_error *error)
{
    tl_mechanism_fault fault;
    mechanism->exists = tl_mechanism_create(model->world, def, &mechanism->handle, &fault) == TL_OK;
    return mechanism->exists || tl_refuse_mechanism(mechanism->description, fault, error);
}

static bool add(tl_model *model, uint32_t index, tl_pool *pool, tl_error *error)
{
    tl_mechanism_plan plan;
    tl_model_mechanism *mechanism = prepare(model, index, pool, &plan, error);
    if (!mechanism)
        return false;
    for (size_t i = 0; i < plan.def.body_count; i++) {
        tl_model_body *body = tl_body_named(model, "body", mechanism->description->bodies[i]->body, error);
        if (!body || !claim(mechanism, i, body, error))
            return tl_fail_within(error, "bodies[%zu]", i);
        mechanism->origins[i] = position_of(model, body);
    }
    attach(mechanism, pool, &plan);
    if (!create(model, mechanism, &plan.def, error))
        return false;
    for (size_t i = 0; i < plan.def.body_count; i++)
        if (!tl_check_in_bounds(model, position_of(model, mechanism->bodies[i]), error))
            return tl_fail_within(error, "bodies[%zu]", i);
    return true;
}

static bool register_name(tl_model *model, uint32_t index, tl_error *error)
{
    const char *name = model->scene->mechanisms[index]->name;
    uint32_t namesake = name[0] ? tl_names_put(&model->mechanisms_by_name, name, index + 1) : 0;
    return !namesake ||
           tl_fail_at(error, "name", "\"%.255s\" is already the name of mechanisms[%u]", name, namesake - 1);
}

bool tl_add_mechanisms(tl_model *model, tl_error *error)
{
    for (uint32_t i = 0; i < model->scene->n_mechanisms; i++) {
        tl_pool pool = {0};
        bool added = register_name(model, i, error) && add(model, i, &pool, error);
        tl_pool_free(&pool);
        if (!added)
            return tl_fail_within(error, "mechanisms[%u]", i);
    }
    return true;
}

static bool read_coordinates(const Tl__SavedMechanism *saved, tl_mechanism_plan *plan, tl_error *error)
{
    if (saved->n_values != plan->def.coordinate_count || saved->n_rates != plan->def.coordinate_count)
        return tl_fail(error, "it needs a value and a rate for each of its %u coordinates", plan->def.coordinate_count);
    for (size_t i = 0; i < saved->n_values; i++) {
        if (!tl_check_range("values", saved->values[i], -DBL_MAX, DBL_MAX, error) ||
            !tl_check_range("rates", saved->rates[i], -DBL_MAX, DBL_MAX, error))
            return false;
        plan->coordinates[i].value = saved->values[i];
        plan->coordinates[i].rate = saved->rates[i];
    }
    return true;
}

bool tl_restore_mechanism(tl_model *model, const tl_model_mechanism *original, const Tl__SavedMechanism *saved,
                          tl_mechanism_id id, tl_pool *pool, tl_error *error)
{
    tl_mechanism_plan plan;
    tl_model_mechanism *mechanism = prepare(model, original->index, pool, &plan, error);
    if (!mechanism || !register_name(model, original->index, error))
        return false;
    for (size_t i = 0; i < plan.def.body_count; i++) {
        tl_model_body *body = tl_body_with_id(model, original->bodies[i]->id);
        if (!body)
            return tl_fail(error, "the save lacks its body \"%s\"", original->bodies[i]->description->name);
        if (!claim(mechanism, i, body, error))
            return false;
        mechanism->origins[i] = original->origins[i];
    }
    attach(mechanism, pool, &plan);
    plan.def.id = id;
    plan.def.was_frozen = saved->frozen;
    return read_coordinates(saved, &plan, error) && create(model, mechanism, &plan.def, error);
}

/* Its coordinates would tell where any of its bodies is. */
bool tl_is_mechanism_shown(const tl_model *model, const tl_model_mechanism *mechanism)
{
    bool shown = mechanism->exists;
    for (size_t i = 0; shown && model->hidden && i < mechanism->description->n_bodies; i++)
        shown = tl_is_in_sight(model, mechanism->bodies[i]);
    return shown;
}

void tl_end_mechanism(tl_model *model, tl_model_mechanism *mechanism)
{
    for (size_t i = 0; i < mechanism->description->n_bodies; i++)
        mechanism->bodies[i]->mechanism = NULL;
    tl_names_remove(&model->mechanisms_by_name, mechanism->description->name);
    mechanism->exists = false;
}

bool tl_check_set_of_placed(const tl_model_body *body, const Tl__Set *set, tl_error *error)
{
    const struct {
        const char *key;
        bool given;
    } keys[] = {
        {"position", body->mechanism && set->n_position > 0},
        {"rotation", body->mechanism && set->n_rotation > 0},
        {"velocity", body->mechanism && set->n_velocity > 0},
        {"angular_velocity", body->mechanism && set->n_angular_velocity > 0},
        {"center_of_mass", set->n_center_of_mass > 0},
        {"motion", set->has_motion && set->motion != TL__BODY__MOTION__DYNAMIC},
        {"lock", locks_any(set->lock)},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i].given)
            return tl_fail_at(error, keys[i].key, "a %s places %s, so this cannot be set%s",
                              body->mechanism ? "mechanism" : "landscape", set->body,
                              body->mechanism ? "; push it instead" : "");
    return true;
}

bool tl_refuse_frozen(const tl_model_body *body, const char *way_out, tl_error *error)
{
    if (body->mechanism)
        return tl_fail_at(error, "body", "%s is frozen with its mechanism", body->description->name);
    return tl_fail_at(error, "body", "%s has left the world's bounds, and is frozen%s", body->description->name,
                      way_out);
}
