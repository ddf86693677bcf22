#include <stdlib.h>
#include <xxhash.h>

#include "check.h"
#include "internal.h"
#include "proto/text.h"

static tl_assets *create_assets(const Tl__Scene *scene)
{
    tl_assets *assets = tl_allocate(1, sizeof *assets);
    assets->bodies = tl_allocate(scene->n_bodies, sizeof *assets->bodies);
    for (uint32_t i = 0; i < scene->n_bodies; i++)
        assets->bodies[i] = (tl_source){.kind = TL_SOURCE_SCENE, .body_index = i, .body = scene->bodies[i]};
    tl_share_geometry(assets->bodies, scene->n_bodies);
    return assets;
}

static void release_assets(tl_assets *assets, const Tl__Scene *scene)
{
    if (--assets->users > 0)
        return;
    for (size_t i = 0; i < scene->n_bodies; i++)
        tl_source_clear(&assets->bodies[i]);
    tl_free_blueprints(assets, scene->n_templates);
    tl_pool_free(&assets->pool);
    free(assets->bodies);
    free(assets);
}

tl_model *tl_model_create_empty(const tl_model *like, uint64_t tick, tl_error *error)
{
    tl_world_def settings = like->settings;
    settings.steps_taken = tick;
    tl_world *world;
    tl_status status = tl_world_create(&settings, &world);
    if (status != TL_OK) {
        tl_fail(error, "%s", tl_status_text(status));
        return NULL;
    }
    tl_model *model = tl_allocate(1, sizeof *model);
    *model = (tl_model){.scene = like->scene,
                        .assets = like->assets ? like->assets : create_assets(like->scene),
                        .world = world,
                        .settings = like->settings,
                        .limits = like->limits,
                        .tick = tick,
                        .history = like->history};
    model->assets->users++;
    model->mechanisms = tl_pool_allocate(&model->pool, like->scene->n_mechanisms, sizeof *model->mechanisms);
    TAILQ_INIT(&model->bodies);
    TAILQ_INIT(&model->joints);
    return model;
}

bool tl_add_described_bodies(tl_model *model, tl_source *sources, size_t count, tl_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!tl_add_described_body(model, &sources[i], error))
            return tl_fail_within(error, "bodies[%zu]", i);
    return true;
}

bool tl_add_described_joints(tl_model *model, Tl__Joint *const *joints, size_t count, tl_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!tl_add_described_joint(model, joints[i], true, error))
            return tl_fail_within(error, "joints[%zu]", i);
    return true;
}

static bool populate(tl_model *model, tl_error *error)
{
    const Tl__Scene *scene = model->scene;
    if (!tl_add_described_bodies(model, model->assets->bodies, scene->n_bodies, error) ||
        !tl_add_instances(model, error))
        return false;
    if (!tl_add_mechanisms(model, error) || !tl_add_landscapes(model, model, error) ||
        !tl_add_potentials(model, model, error))
        return false;
    for (tl_model_body *body = TAILQ_FIRST(&model->bodies); body && model->history; body = TAILQ_NEXT(body, link))
        tl_extend_trail(model, body);
    return tl_add_described_joints(model, TL_LIST(scene, joints), error);
}

tl_model *tl_model_create_alike(const tl_model *model, tl_error *error)
{
    tl_model *alike = tl_model_create_empty(model, 0, error);
    if (alike && (model->assets || (tl_read_parameters(alike, error) && tl_build_blueprints(alike, error))) &&
        populate(alike, error))
        return alike;
    tl_model_destroy(alike);
    return NULL;
}

tl_model *tl_model_create(const Tl__Scene *scene, tl_simd simd, tl_executor executor, tl_error *error)
{
    tl_model pattern = {.scene = scene, .settings = tl_world_def_default()};
    pattern.settings.simd = simd;
    pattern.settings.executor = executor;
    return tl_read_settings(scene, &pattern, error) ? tl_model_create_alike(&pattern, error) : NULL;
}

void tl_model_destroy(tl_model *model)
{
    if (!model)
        return;
    tl_world_destroy(model->world);
    tl_free_joints(model);
    tl_free_bodies(model);
    release_assets(model->assets, model->scene);
    tl_names_free(&model->mechanisms_by_name);
    tl_pool_free(&model->pool);
    free(model->forces);
    free(model->exerted);
    free(model->moved);
    free(model);
}

void tl_model_observe(tl_model *model, tl_observer observer)
{
    model->observer = observer;
}

static void end_step(tl_model *model, bool stood_still)
{
    model->stood_still = stood_still;
    model->steps++;
    tl_forget_old_edits(model);
    size_t count = 0;
    const uint32_t *moved = model->history ? tl_model_moved_bodies(model, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        tl_model_body *body = tl_body_with_id(model, moved[i]);
        if (body)
            tl_extend_trail(model, body);
    }
}

void tl_model_step(tl_model *model)
{
    tl_exert_forces(model);
    if (model->observer.stage_ended)
        model->observer.stage_ended(model->observer.context, "commands");
    tl_world_step_observed(model->world, model->observer);
    model->tick++;
    model->is_touched = model->is_stirred = false;
    model->newcomers = 0;
    end_step(model, false);
}

void tl_model_stand_still(tl_model *model)
{
    tl_drop_ended_forces(model);
    end_step(model, true);
}

uint32_t tl_model_joint_count(const tl_model *model)
{
    return model->joint_count;
}

uint32_t tl_model_history(const tl_model *model)
{
    return model->history;
}

uint64_t tl_model_hash(const tl_model *model)
{
    uint64_t hash = XXH3_64bits_withSeed(&model->last_id, sizeof model->last_id, tl_world_hash(model->world));
    for (const tl_model_body *body = TAILQ_FIRST(&model->bodies); body; body = TAILQ_NEXT(body, link)) {
        hash = tl_hash_trail(model, body, hash);
        if (!body->digest && !body->holder)
            continue;
        const uint64_t values[] = {body->id, body->digest, body->holder, body->held_throttles, body->held_aims};
        hash = tl_hash_text(body->instance_name, XXH3_64bits_withSeed(values, sizeof values, hash));
    }
    for (const tl_model_joint *joint = TAILQ_FIRST(&model->joints); joint; joint = TAILQ_NEXT(joint, link))
        hash = tl_hash_text(joint->description->name, hash);
    return tl_hash_forces(model, hash);
}

const tl_world *tl_model_world(const tl_model *model)
{
    return model->world;
}

uint32_t tl_model_last_body_id(const tl_model *model)
{
    return model->last_id;
}

uint32_t tl_model_next_body_id(const tl_model *model, uint32_t id)
{
    const tl_model_body *body = tl_body_with_id(model, id);
    const tl_model_body *next = body ? TAILQ_NEXT(body, link) : TAILQ_FIRST(&model->bodies);
    while (next && next->id <= id)
        next = TAILQ_NEXT(next, link);
    return next ? next->id : 0;
}

const Tl__Body *tl_model_body_description(const tl_model *model, uint32_t id)
{
    const tl_model_body *body = tl_body_with_id(model, id);
    return body ? body->description : NULL;
}

uint32_t tl_model_body_revision(const tl_model *model, uint32_t id)
{
    const tl_model_body *body = tl_body_with_id(model, id);
    return body ? body->revision : 0;
}

bool tl_model_body_state(const tl_model *model, uint32_t id, tl_body_state *state)
{
    const tl_model_body *body = tl_body_with_id(model, id);
    return body && tl_body_get_state(model->world, body->handle, state) == TL_OK;
}

double tl_model_body_mass(const tl_model *model, uint32_t id)
{
    tl_body_mass mass;
    (void)tl_body_get_mass(model->world, tl_body_with_id(model, id)->handle, &mass);
    return mass.mass;
}

bool tl_model_body_is_placed(const tl_model *model, uint32_t id)
{
    return tl_body_with_id(model, id)->mechanism != NULL;
}

void tl_model_coordinates(const tl_model *model, size_t mechanism, double *pairs, size_t count)
{
    if (mechanism >= model->scene->n_mechanisms || !model->mechanisms[mechanism].exists)
        return;
    tl_mechanism_state state;
    (void)tl_mechanism_get_state(model->world, model->mechanisms[mechanism].handle, &state);
    for (size_t i = 0; i < count && i < model->mechanisms[mechanism].description->n_coordinates; i++) {
        pairs[2 * i] = state.values[i];
        pairs[2 * i + 1] = state.rates[i];
    }
}

uint32_t tl_model_body_holder(const tl_model *model, uint32_t id)
{
    const tl_model_body *body = tl_body_with_id(model, id);
    return body ? body->holder : 0;
}

/* While the world stands still, a command may yet give a body speed, or wake it and its neighbors. */
const uint32_t *tl_model_moved_bodies(tl_model *model, size_t *count)
{
    const tl_edits *edits = &model->edits[(model->steps + TL_EDIT_STEPS - 1) % TL_EDIT_STEPS];
    *count = 0;
    const tl_body_id *handles =
        model->stood_still && !model->is_stirred ? NULL : tl_world_moved_bodies(model->world, count);
    model->moved = tl_reserve(model->moved, &model->moved_capacity, *count + edits->count, sizeof *model->moved);
    for (size_t i = 0; i < *count; i++)
        model->moved[i] = model->ids_by_index[handles[i].index];
    for (size_t i = 0; i < edits->count; i++)
        model->moved[(*count)++] = edits->items[i].id;
    return model->moved;
}
