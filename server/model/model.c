#include <stdlib.h>

#include "check.h"
#include "internal.h"
#include "proto/memory.h"

static bool create_world(tl_model *model, tl_error *error)
{
    tl_status status = tl_world_create(&model->settings, &model->world);
    return status == TL_OK || tl_fail(error, "%s", tl_status_text(status));
}

static bool add_body(tl_model *model, const Tl__Body *description, tl_error *error)
{
    uint32_t id = model->last_id + 1;
    uint32_t namesake = tl_names_find(&model->ids_by_name, description->name);
    if (namesake)
        return tl_fail_at(error, "name", "\"%s\" is already the name of bodies[%u]", description->name, namesake - 1);

    tl_body_plan plan;
    if (!tl_plan_body(description, &model->settings, &plan, error))
        return false;
    plan.def.user = id;
    tl_body_id handle;
    /* Each value is in range by now, which leaves only what the physics derives from them. */
    if (tl_body_create(model->world, &plan.def, &handle) != TL_OK)
        return tl_fail_at(error, "shapes",
                          "they give a mass or an inertia out of range; a body weighs from %g to %g kg, so check its "
                          "sizes and densities",
                          TL_MIN_MASS, TL_MAX_MASS);

    model->last_id = id;
    model->bodies[id] = (tl_model_body){.description = description, .handle = handle};
    model->ids_by_index = tl_reserve(model->ids_by_index, &model->index_capacity, handle.index + 1, sizeof id);
    model->ids_by_index[handle.index] = id;
    if (description->name[0])
        tl_names_put(&model->ids_by_name, description->name, id);
    return true;
}

static bool add_bodies(tl_model *model, const Tl__Scene *scene, tl_error *error)
{
    model->bodies = tl_allocate(scene->n_bodies + 1, sizeof *model->bodies);
    for (size_t i = 0; i < scene->n_bodies; i++)
        if (!add_body(model, scene->bodies[i], error))
            return tl_fail_within(error, "bodies[%zu]", i);
    return true;
}

tl_model *tl_model_create(const Tl__Scene *scene, tl_simd simd, tl_executor executor, tl_error *error)
{
    tl_model *model = tl_allocate(1, sizeof *model);
    model->settings = tl_world_def_default();
    model->settings.simd = simd;
    model->settings.executor = executor;
    if (tl_read_settings(scene, model, error) && create_world(model, error) && add_bodies(model, scene, error))
        return model;
    tl_model_destroy(model);
    return NULL;
}

void tl_model_destroy(tl_model *model)
{
    if (!model)
        return;
    if (model->world)
        tl_world_destroy(model->world);
    tl_names_free(&model->ids_by_name);
    free(model->bodies);
    free(model->ids_by_index);
    free(model->forces);
    free(model->moved);
    free(model);
}

void tl_model_step(tl_model *model)
{
    tl_exert_forces(model);
    tl_world_step(model->world);
    model->steps++;
}

uint64_t tl_model_hash(const tl_model *model)
{
    return tl_hash_forces(model, tl_world_hash(model->world));
}

const tl_world *tl_model_world(const tl_model *model)
{
    return model->world;
}

uint32_t tl_model_last_body_id(const tl_model *model)
{
    return model->last_id;
}

uint32_t tl_model_body_id(const tl_model *model, tl_body_id handle)
{
    return model->ids_by_index[handle.index];
}

const Tl__Body *tl_model_body_description(const tl_model *model, uint32_t id)
{
    return id <= model->last_id ? model->bodies[id].description : NULL;
}

bool tl_model_body_state(const tl_model *model, uint32_t id, tl_body_state *state)
{
    return id <= model->last_id && tl_body_get_state(model->world, model->bodies[id].handle, state) == TL_OK;
}

const uint32_t *tl_model_moved_bodies(tl_model *model, size_t *count)
{
    const tl_body_id *handles = tl_world_moved_bodies(model->world, count);
    model->moved = tl_reserve(model->moved, &model->moved_capacity, *count, sizeof *model->moved);
    for (size_t i = 0; i < *count; i++)
        model->moved[i] = tl_model_body_id(model, handles[i]);
    return model->moved;
}
