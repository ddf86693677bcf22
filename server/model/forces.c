/* Forces that last for some ticks, and the limits on how much can act on one body. */
#include <xxhash.h>

#include "internal.h"
#include "proto/memory.h"

bool tl_apply_impulse(tl_model *model, tl_model_body *body, const tl_push *push, double size, tl_error *error)
{
    double sum = size + (body->impulse_step == model->steps ? body->impulse_sum : 0);
    if (sum > model->limits.impulse)
        return tl_fail(error, "this tick's impulses on %s would add up to %g, above the scene's limits.impulse of %g",
                       body->description->name, sum, model->limits.impulse);
    tl_status status = tl_body_apply_impulse(model->world, body->handle, push);
    if (status == TL_INVALID)
        return tl_fail(error, "the impulse would take %s past the greatest speed, %g m/s or rad/s",
                       body->description->name, TL_MAX_SPEED);
    if (status != TL_OK)
        return tl_fail(error, "%s cannot take the impulse: %s", body->description->name, tl_status_text(status));
    body->impulse_sum = sum;
    body->impulse_step = model->steps;
    return true;
}

static void keep_force(tl_model *model, tl_running_force force)
{
    force.series = force.body->force_series;
    force.body->force_count++;
    force.body->force_sum += force.size;
    force.body->rules_force_count += !force.player;
    model->rules_force_count += !force.player;
    model->forces[model->force_count++] = force;
}

static void forget_sums(tl_model *model, tl_model_body *body)
{
    model->rules_force_count -= body->rules_force_count;
    body->force_count = body->rules_force_count = 0;
    body->force_sum = 0;
}

bool tl_begin_force(tl_model *model, const tl_running_force *force, tl_error *error)
{
    const tl_model_body *body = force->body;
    const char *name = body->description->name;
    if (body->force_sum + force->size > model->limits.force)
        return tl_fail(error, "the forces on %s would add up to %g, above the scene's limits.force of %g", name,
                       body->force_sum + force->size, model->limits.force);
    if (body->force_count == TL_MAX_FORCES_ON_BODY)
        return tl_fail(error, "%d forces already act on %s, which is the most", TL_MAX_FORCES_ON_BODY, name);
    if (model->force_count == TL_MAX_FORCES)
        tl_drop_ended_forces(model);
    if (model->force_count == TL_MAX_FORCES)
        return tl_fail(error, "%d forces already act in this world, which is the most", TL_MAX_FORCES);
    model->forces = tl_reserve(model->forces, &model->force_capacity, model->force_count + 1, sizeof *force);
    keep_force(model, *force);
    return true;
}

/* The sums are added up afresh: subtracting would leave rounding errors that depend on the past. */
void tl_drop_ended_forces(tl_model *model)
{
    size_t count = model->force_count;
    for (size_t i = 0; i < count; i++)
        forget_sums(model, model->forces[i].body);
    model->force_count = 0;
    for (size_t i = 0; i < count; i++)
        if (tl_is_running(&model->forces[i]))
            keep_force(model, model->forces[i]);
}

void tl_end_forces_of(tl_model *model, uint32_t player)
{
    for (size_t i = 0; i < model->force_count; i++)
        if (model->forces[i].player == player)
            model->forces[i].ticks_left = 0;
    tl_drop_ended_forces(model);
}

void tl_end_forces_on(tl_model *model, tl_model_body *body)
{
    forget_sums(model, body);
    body->force_series++;
}

uint32_t tl_model_rules_force_count(const tl_model *model)
{
    return model->rules_force_count;
}

void tl_exert_forces(tl_model *model)
{
    model->exerted_count = 0;
    for (size_t i = 0; i < model->force_count; i++) {
        tl_running_force *force = &model->forces[i];
        if (!tl_is_running(force))
            continue;
        model->exerted = tl_reserve(model->exerted, &model->exerted_capacity, i + 1, sizeof *model->exerted);
        model->exerted[model->exerted_count++] = (tl_exerted_force){force->body->id, force->push};
        bool is_frozen = tl_body_add_force(model->world, force->body->handle, &force->push) == TL_FROZEN;
        force->ticks_left = is_frozen ? 0 : force->ticks_left - 1;
    }
    tl_drop_ended_forces(model);
}

uint64_t tl_hash_forces(const tl_model *model, uint64_t seed)
{
    for (size_t i = 0; i < model->force_count; i++) {
        const tl_running_force *force = &model->forces[i];
        if (!tl_is_running(force))
            continue;
        const tl_push *push = &force->push;
        const double values[] = {force->body->id, force->player,   force->ticks_left, force->size,
                                 push->local,     push->has_point, push->vector.x,    push->vector.y,
                                 push->vector.z,  push->point.x,   push->point.y,     push->point.z};
        seed = XXH3_64bits_withSeed(values, sizeof values, seed);
    }
    return seed;
}
