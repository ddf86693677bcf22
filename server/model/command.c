/* The one way in for commands on the world. */
#include "check.h"
#include "internal.h"

bool tl_command_is_edit(const Tl__Command *command)
{
    return command->action_case == TL__COMMAND__ACTION_SPAWN || command->action_case == TL__COMMAND__ACTION_REMOVE ||
           command->action_case == TL__COMMAND__ACTION_SET;
}

/* Where the command keeps the name of the body that it drives, or NULL if it drives none. */
static char *const *driven_name(const Tl__Command *command)
{
    switch (command->action_case) {
    case TL__COMMAND__ACTION_TAKE:
        return &command->take->body;
    case TL__COMMAND__ACTION_THROTTLE:
        return &command->throttle->body;
    case TL__COMMAND__ACTION_GIMBAL:
        return &command->gimbal->body;
    case TL__COMMAND__ACTION_FORCE:
        return &command->force->body;
    case TL__COMMAND__ACTION_IMPULSE:
        return &command->impulse->body;
    default:
        return NULL;
    }
}

uint32_t tl_model_driven_body(const tl_model *model, const Tl__Command *command)
{
    char *const *name = driven_name(command);
    uint32_t id = name && *name ? tl_names_find(&model->ids_by_name, *name) : 0;
    return tl_is_in_sight(model, tl_body_with_id(model, id)) ? id : 0;
}

static bool check_drivable(const tl_model *model, const tl_drive *drive, tl_error *error)
{
    const Tl__Body *description = drive->body->description;
    if (description->motion != TL__BODY__MOTION__DYNAMIC)
        return tl_fail_at(error, "body", "%s is %s, and only a dynamic body can be driven", description->name,
                          description->motion == TL__BODY__MOTION__STATIC ? "static" : "kinematic");
    tl_body_state state;
    if (tl_body_get_state(model->world, drive->body->handle, &state) == TL_OK && state.frozen)
        return tl_refuse_frozen(drive->body, "", error);
    return true;
}

static bool act(tl_model *model, const tl_drive *drive, const Tl__Command *command, tl_error *error)
{
    switch (command->action_case) {
    case TL__COMMAND__ACTION_THROTTLE:
        return tl_drive_throttle(model, drive, command->throttle, error);
    case TL__COMMAND__ACTION_GIMBAL:
        return tl_drive_gimbal(model, drive, command->gimbal, error);
    case TL__COMMAND__ACTION_FORCE:
        return tl_drive_force(model, drive, command->force, error);
    case TL__COMMAND__ACTION_IMPULSE:
        return tl_drive_impulse(model, drive, command->impulse, error);
    default:
        return true;
    }
}

static bool drive_body(tl_model *model, tl_drive drive, const Tl__Command *command, tl_error *error)
{
    drive.body = tl_body_named(model, "body", *driven_name(command), error);
    if (!drive.body || !check_drivable(model, &drive, error) || !act(model, &drive, command, error))
        return false;
    tl_take_hold(model, drive.body, drive.player);
    return true;
}

static bool edit(tl_model *model, const Tl__Command *command, tl_error *error)
{
    if (command->action_case == TL__COMMAND__ACTION_SPAWN)
        return tl_edit_spawn(model, command->spawn, error);
    if (command->action_case == TL__COMMAND__ACTION_REMOVE)
        return tl_edit_remove(model, command->remove, error);
    return tl_edit_set(model, command->set, error);
}

static bool carry_out(tl_model *model, tl_drive drive, const Tl__Command *command, tl_error *error)
{
    bool is_edit = tl_command_is_edit(command);
    if (!is_edit && !driven_name(command))
        return tl_fail(
            error, "a command needs one of throttle, gimbal, force, impulse, spawn, remove and set, or another action");
    if (is_edit ? edit(model, command, error) : drive_body(model, drive, command, error))
        return true;
    return tl_fail_within(
        error, "%s", protobuf_c_message_descriptor_get_field(&tl__command__descriptor, command->action_case)->name);
}

bool tl_model_obey(tl_model *model, const Tl__Command *command, uint32_t player, tl_error *error)
{
    bool obeyed = carry_out(model, (tl_drive){.player = player}, command, error);
    model->is_stirred |= obeyed;
    model->is_touched |= obeyed && tl_command_is_edit(command);
    return obeyed;
}

bool tl_model_rehearse(tl_model *model, const Tl__Command *command, tl_error *error)
{
    return carry_out(model, (tl_drive){.rehearsing = true}, command, error);
}
