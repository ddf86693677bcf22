/* Throttles and gimbals, and the players who hold them. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "internal.h"
#include "proto/text.h"

_Static_assert(TL_MAX_THRUSTERS <= 64, "a hold has one bit for each thruster");

/* rad. A direction on the cone's very edge is rounded on its way here. */
#define CONE_TOLERANCE 1e-6

static bool find_thruster(const Tl__Body *body, const char *name, uint32_t *index, tl_error *error)
{
    if (!name || !name[0])
        return tl_check_given("thruster", false, error);
    for (*index = 0; *index < body->n_thrusters; ++*index)
        if (strcmp(body->thrusters[*index]->name, name) == 0)
            return true;
    tl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < body->n_thrusters; i++)
        if (body->thrusters[i]->name[0])
            tl_suggestion_offer(&suggestion, body->thrusters[i]->name);
    return tl_fail_at(error, "thruster", "%s has no thruster \"%.255s\"%s", body->name, name,
                      body->n_thrusters ? tl_suggestion_hint(&suggestion, "it has") : " (it has none)");
}

static uint64_t held_bit(const tl_drive *drive, uint32_t thruster)
{
    return drive->player ? UINT64_C(1) << thruster : 0;
}

bool tl_drive_throttle(tl_model *model, const tl_drive *drive, const Tl__Throttle *throttle, tl_error *error)
{
    const Tl__Body *body = drive->body->description;
    uint32_t index = 0;
    if (!find_thruster(body, throttle->thruster, &index, error) || !tl_check_given("value", throttle->has_value, error))
        return false;
    double least = body->thrusters[index]->min_throttle;
    if (!(throttle->value >= least && throttle->value <= 1))
        return tl_fail_at(error, "value", "%s's thruster %s takes a throttle from %g to 1, not %.15g", body->name,
                          throttle->thruster, least, throttle->value);
    if (drive->rehearsing)
        return true;
    (void)tl_body_set_throttle(model->world, drive->body->handle, index, (float)throttle->value);
    drive->body->held_throttles |= held_bit(drive, index);
    return true;
}

static double angle_between(tl_vec3 a, tl_vec3 b)
{
    return 2 * atan2(tl_length(a.x - b.x, a.y - b.y, a.z - b.z), tl_length(a.x + b.x, a.y + b.y, a.z + b.z));
}

bool tl_drive_gimbal(tl_model *model, const tl_drive *drive, const Tl__Gimbal *gimbal, tl_error *error)
{
    const Tl__Body *body = drive->body->description;
    uint32_t index = 0;
    tl_vec3 aim, middle;
    if (!find_thruster(body, gimbal->thruster, &index, error) ||
        !tl_check_direction("direction", TL_LIST(gimbal, direction), &aim, error) ||
        !tl_check_direction("direction", TL_LIST(body->thrusters[index], direction), &middle, error))
        return false;
    double angle = angle_between(aim, middle);
    double cone = body->thrusters[index]->gimbal;
    if (angle > cone + CONE_TOLERANCE ||
        (!drive->rehearsing && tl_body_aim_thruster(model->world, drive->body->handle, index, aim) != TL_OK))
        return tl_fail_at(error, "direction", "it is %.6g rad off %s's thruster %s, whose gimbal is %g", angle,
                          body->name, gimbal->thruster, cone);
    if (drive->rehearsing)
        return true;
    tl_remember_aim(drive->body, index, aim);
    drive->body->held_aims |= held_bit(drive, index);
    return true;
}

tl_vec3 tl_aim_of(const tl_model_body *body, size_t thruster)
{
    return body->aims ? body->aims[thruster] : (tl_vec3){0};
}

void tl_remember_aim(tl_model_body *body, size_t thruster, tl_vec3 aim)
{
    if (!body->aims && (aim.x != 0 || aim.y != 0 || aim.z != 0))
        body->aims = tl_allocate(body->description->n_thrusters, sizeof aim);
    if (body->aims)
        body->aims[thruster] = aim;
}

void tl_take_hold(tl_model *model, tl_model_body *body, uint32_t player)
{
    if (!player || body->holder)
        return;
    body->holder = player;
    LIST_INSERT_HEAD(&model->held, body, held_link);
}

void tl_drop_hold(tl_model_body *body)
{
    if (body->holder)
        LIST_REMOVE(body, held_link);
    body->holder = 0;
    body->held_throttles = body->held_aims = 0;
}

static void return_controls(tl_model *model, tl_model_body *body)
{
    model->is_stirred = true;
    for (uint32_t i = 0; i < body->description->n_thrusters; i++) {
        if (body->held_throttles >> i & 1)
            (void)tl_body_set_throttle(model->world, body->handle, i, (float)body->description->thrusters[i]->throttle);
        if (body->held_aims >> i & 1) {
            (void)tl_body_aim_thruster(model->world, body->handle, i, (tl_vec3){0});
            tl_remember_aim(body, i, (tl_vec3){0});
        }
    }
}

void tl_model_each_holding(const tl_model *model, void (*visit)(void *context, uint32_t player, uint32_t id),
                           void *context)
{
    for (const tl_model_body *body = LIST_FIRST(&model->held); body; body = LIST_NEXT(body, held_link))
        visit(context, body->holder, body->id);
}

void tl_model_release(tl_model *model, uint32_t player)
{
    bool has_forces = false;
    for (tl_model_body *body = LIST_FIRST(&model->held), *next; body; body = next) {
        next = LIST_NEXT(body, held_link);
        if (body->holder != player)
            continue;
        has_forces |= body->force_count > 0;
        return_controls(model, body);
        tl_drop_hold(body);
    }
    if (has_forces)
        tl_end_forces_of(model, player);
}

void tl_model_release_body(tl_model *model, uint32_t id)
{
    tl_model_body *body = tl_body_with_id(model, id);
    if (!body || !body->holder)
        return;
    return_controls(model, body);
    tl_end_forces_on(model, body);
    tl_drop_hold(body);
}
