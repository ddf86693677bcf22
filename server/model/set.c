/* The command `set`. Its keys are laid over a draft of the body's description, which is checked like any other. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "description.h"
#include "internal.h"
#include "proto/fields.h"
#include "proto/text.h"

/* A thruster, a fin or a ray. */
static const char *name_of(const ProtobufCMessage *part)
{
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(part->descriptor, "name");
    return *(char *const *)((const char *)part + field->offset);
}

/* `count` if there is none. */
static size_t find_part(ProtobufCMessage *const *parts, size_t count, const char *name)
{
    size_t index = 0;
    while (index < count && (!name[0] || strcmp(name_of(parts[index]), name) != 0))
        index++;
    return index;
}

static bool refuse_part(ProtobufCMessage *const *parts, size_t count, const char *name, tl_error *error)
{
    if (!name[0])
        return tl_check_given("name", false, error);
    tl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < count; i++)
        if (name_of(parts[i])[0])
            tl_suggestion_offer(&suggestion, name_of(parts[i]));
    return tl_fail_at(error, "name", "the body has none named \"%.255s\"%s", name,
                      tl_suggestion_hint(&suggestion, "it has"));
}

static bool overlay(ProtobufCMessage *draft, const ProtobufCMessage *changes, tl_pool *pool, tl_error *error);

static bool overlay_parts(ProtobufCMessage *draft, const ProtobufCFieldDescriptor *field,
                          ProtobufCMessage *const *changes, size_t change_count, tl_pool *pool, tl_error *error)
{
    size_t count;
    ProtobufCMessage *const *originals = tl_field_values(draft, field, &count);
    ProtobufCMessage **parts = tl_pool_copy(pool, originals, count, sizeof(ProtobufCMessage *));
    tl_field_give_list(draft, field, parts, count);
    for (size_t i = 0; i < change_count; i++) {
        const char *name = name_of(changes[i]);
        size_t index = find_part(parts, count, name);
        if (index == count)
            refuse_part(parts, count, name, error);
        else if (parts[index] != originals[index])
            tl_fail_at(error, "name", "\"%s\" is repeated", name);
        else if (overlay(parts[index] = tl_pool_copy(pool, parts[index], 1, parts[index]->descriptor->sizeof_message),
                         changes[i], pool, error))
            continue;
        return tl_fail_within(error, "%s[%zu]", field->name, i);
    }
    return true;
}

/* Gives the draft each key that `changes` has, and whose number the draft knows. */
static bool overlay(ProtobufCMessage *draft, const ProtobufCMessage *changes, tl_pool *pool, tl_error *error)
{
    for (unsigned i = 0; i < changes->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *from = &changes->descriptor->fields[i];
        const ProtobufCFieldDescriptor *to = protobuf_c_message_descriptor_get_field(draft->descriptor, from->id);
        size_t count;
        const void *values = tl_field_values(changes, from, &count);
        if (!to || count == 0)
            continue;
        if (to->label != PROTOBUF_C_LABEL_REPEATED)
            memcpy(tl_field_give(draft, to), values, tl_field_size(to));
        else if (to->type != PROTOBUF_C_TYPE_MESSAGE)
            tl_field_give_list(draft, to, values, count);
        else if (!overlay_parts(draft, to, values, count, pool, error))
            return false;
    }
    return true;
}

static bool overlay_materials(Tl__Body *draft, const Tl__Set *set, tl_pool *pool, tl_error *error)
{
    draft->shapes = tl_pool_copy(pool, draft->shapes, draft->n_shapes, sizeof(Tl__Shape *));
    for (size_t i = 0; i < draft->n_shapes; i++) {
        Tl__Shape *shape = draft->shapes[i] = tl_pool_copy(pool, draft->shapes[i], 1, sizeof *shape);
        if (set->has_friction)
            TL_GIVE(*shape, friction, set->friction);
        if (set->has_restitution)
            TL_GIVE(*shape, restitution, set->restitution);
    }
    return tl_check_range("friction", set->friction, 0, TL_MAX_SCENE_FRICTION, error) &&
           tl_check_range("restitution", set->restitution, 0, 1, error);
}

/* A fault in the draft's "thrusters[2]" lies in whichever of the command's thrusters has that one's name. */
static bool point_at_command(const Tl__Body *draft, const Tl__Set *set, tl_error *error)
{
    char path[sizeof error->path];
    memcpy(path, error->path, sizeof path);
    char *bracket = strchr(path, '[');
    if (!bracket)
        return false;
    *bracket = '\0';
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(&tl__set__descriptor, path);
    if (!field || field->label != PROTOBUF_C_LABEL_REPEATED || field->type != PROTOBUF_C_TYPE_MESSAGE)
        return false;
    char *rest;
    size_t index = strtoul(bracket + 1, &rest, 10);
    size_t count;
    ProtobufCMessage *const *parts = tl_field_values(
        &draft->base, protobuf_c_message_descriptor_get_field(&tl__body__descriptor, field->id), &count);
    ProtobufCMessage *const *changes = tl_field_values(&set->base, field, &count);
    (void)snprintf(error->path, sizeof error->path, "%s[%zu%s", field->name,
                   find_part(changes, count, name_of(parts[index])), rest);
    return false;
}

static void keep_motion(const Tl__Set *set, const tl_body_state *state, tl_body_def *def)
{
    if (set->n_position == 0)
        def->position = state->position;
    if (set->n_rotation == 0)
        def->rotation = state->rotation;
    if (set->n_velocity == 0 && !state->frozen)
        def->velocity = state->velocity;
    if (set->n_angular_velocity == 0 && !state->frozen)
        def->angular_velocity = state->angular_velocity;
}

/* A throttle or an aim stays where it is, unless the command sets it or changes what it may be. */
static void keep_controls(const tl_model *model, const tl_model_body *body, const Tl__Set *set, tl_body_plan *plan)
{
    static const Tl__Thruster unchanged = TL__THRUSTER__INIT;
    for (uint32_t i = 0; i < plan->def.thruster_count; i++) {
        size_t index = find_part((ProtobufCMessage *const *)set->thrusters, set->n_thrusters,
                                 body->description->thrusters[i]->name);
        const Tl__Thruster *change = index < set->n_thrusters ? set->thrusters[index] : &unchanged;
        float throttle;
        if (!change->has_throttle && tl_body_get_throttle(model->world, body->handle, i, &throttle) == TL_OK &&
            (!change->has_min_throttle || throttle >= change->min_throttle))
            plan->thrusters[i].throttle = throttle;
        if (!change->has_gimbal && change->n_direction == 0)
            plan->thrusters[i].aim = tl_aim_of(body, i);
    }
    if (!set->has_fuel)
        (void)tl_body_get_fuel(model->world, body->handle, &plan->def.craft.fuel);
}

static bool redefine(tl_model *model, tl_model_body *body, const Tl__Set *set, const tl_body_state *state,
                     tl_body_plan *plan, tl_error *error)
{
    keep_motion(set, state, &plan->def);
    keep_controls(model, body, set, plan);
    plan->def.user = body->id;
    tl_status status = tl_body_redefine(model->world, body->handle, &plan->def);
    if (status != TL_OK)
        return tl_refuse_plan(status, error);
    for (size_t i = 0; i < body->description->n_thrusters; i++)
        tl_remember_aim(body, i, plan->thrusters[i].aim);
    if (plan->def.motion != TL_MOTION_DYNAMIC) {
        tl_end_forces_on(model, body);
        tl_drop_hold(body);
    }
    return true;
}

static bool change(tl_model *model, tl_model_body *body, const Tl__Set *set, const tl_body_state *state, tl_pool *pool,
                   tl_error *error)
{
    Tl__Body draft = tl_without_state(body->description);
    if (!overlay(&draft.base, &set->base, pool, error) || !overlay_materials(&draft, set, pool, error))
        return false;
    tl_body_plan plan;
    if (!tl_plan_body(model->scene, &draft, body->source, &plan, error))
        return point_at_command(&draft, set, error);
    if ((set->n_position > 0 && !tl_check_in_bounds(model, plan.def.position, error)) ||
        !redefine(model, body, set, state, &plan, error))
        return false;
    bool is_same = tl_description_digest(&draft) == tl_description_digest(body->description);
    tl_note_edit(model, body, is_same ? NULL : tl_description_copy(&draft, body->source->body));
    return true;
}

static bool gives_only_velocities(const Tl__Set *set)
{
    Tl__Set velocities = TL__SET__INIT;
    velocities.body = set->body;
    velocities.velocity = set->velocity;
    velocities.n_velocity = set->n_velocity;
    velocities.angular_velocity = set->angular_velocity;
    velocities.n_angular_velocity = set->n_angular_velocity;
    return tl__set__get_packed_size(&velocities) == tl__set__get_packed_size(set);
}

/* A platform may be steered every tick, and keeps its contacts meanwhile. */
static bool steer(tl_model *model, tl_model_body *body, const Tl__Set *set, const tl_body_state *state, tl_error *error)
{
    tl_body_def def = {.motion = TL_MOTION_KINEMATIC};
    keep_motion(set, state, &def);
    if (!tl_plan_velocities(TL_LIST(set, velocity), TL_LIST(set, angular_velocity), &def, error))
        return false;
    (void)tl_body_set_velocity(model->world, body->handle, def.velocity, def.angular_velocity);
    tl_note_edit(model, body, NULL);
    return true;
}

bool tl_edit_set(tl_model *model, const Tl__Set *set, tl_error *error)
{
    tl_model_body *body = tl_body_named(model, "body", set->body, error);
    if (!body)
        return false;
    tl_body_state state;
    (void)tl_body_get_state(model->world, body->handle, &state);
    if (body->is_ridden)
        return tl_fail_at(error, "body", "%s is a landscape's ground, so it cannot be changed", set->body);
    tl_ride_state ride;
    bool placed = body->mechanism || tl_ride_get_state(model->world, body->handle, &ride) == TL_OK;
    if (state.frozen && (body->mechanism || set->n_position == 0))
        return tl_refuse_frozen(body, body->mechanism ? "" : "; set its position to free it", error);
    if (placed && !tl_check_set_of_placed(body, set, error))
        return false;
    if (body->description->motion == TL__BODY__MOTION__KINEMATIC && gives_only_velocities(set))
        return steer(model, body, set, &state, error);
    tl_pool pool = {0};
    bool changed = change(model, body, set, &state, &pool, error);
    tl_pool_free(&pool);
    return changed;
}
