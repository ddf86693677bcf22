/* The one way in for commands: who may issue each, and where it goes. */
#include <math.h>

#include "internal.h"
#include "room/views.h"

typedef struct permission {
    Tl__Role least_role;
    bool needs_player;
    bool acts_on_world;
    bool waits_out_pauses; /* A player could store up pushes and shots. */
} permission;

static permission permission_for(const Tl__Command *command)
{
    switch (command->action_case) {
    case TL__COMMAND__ACTION_JOIN:
    case TL__COMMAND__ACTION_LEAVE:
    case TL__COMMAND__ACTION_DROP:
    case TL__COMMAND__ACTION_RELEASE:
        return (permission){TL__ROLE__SPECTATOR, .needs_player = true};
    case TL__COMMAND__ACTION_TAKE:
        return (permission){TL__ROLE__PLAYER, .needs_player = true, .acts_on_world = true};
    case TL__COMMAND__ACTION_THROTTLE:
    case TL__COMMAND__ACTION_GIMBAL:
        return (permission){TL__ROLE__PLAYER, .acts_on_world = true};
    case TL__COMMAND__ACTION_FORCE:
    case TL__COMMAND__ACTION_IMPULSE:
        return (permission){TL__ROLE__PLAYER, .acts_on_world = true, .waits_out_pauses = true};
    case TL__COMMAND__ACTION_SEND:
        return (permission){TL__ROLE__PLAYER, .needs_player = true, .waits_out_pauses = true};
    default:
        return (permission){TL__ROLE__OPERATOR, .acts_on_world = tl_command_is_edit(command) ||
                                                                 command->action_case == TL__COMMAND__ACTION__NOT_SET};
    }
}

bool tl_needs_player(const Tl__Command *command)
{
    return permission_for(command).needs_player;
}

bool tl_acts_on_world(const Tl__Command *command)
{
    return permission_for(command).acts_on_world;
}

static const char *name_of(const Tl__Command *command)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&tl__command__descriptor, command->action_case);
    return field ? field->name : "that";
}

static bool check_role(const tl_room *room, const tl_player *player, const Tl__Command *command, tl_error *error)
{
    permission needed = permission_for(command);
    if (player->role == TL__ROLE__OPERATOR)
        return true;
    if (player->role < needed.least_role)
        return TL_FAIL_FOR(ROLE, error, "a %s may not use %s; that is for %s",
                           player->role == TL__ROLE__PLAYER ? "player" : "spectator", name_of(command),
                           needed.least_role == TL__ROLE__PLAYER ? "players and operators" : "operators");
    if (player->visitor && needed.least_role > TL__ROLE__SPECTATOR)
        return TL_FAIL_FOR(ROLE, error, "a player may not use %s on a visit", name_of(command));
    return !(room->paused && needed.waits_out_pauses) || TL_FAIL_FOR(PAUSED, error, "the room is paused");
}

/* The world */

static bool check_right_to_drive(const tl_room *room, const tl_player *player, uint32_t body, tl_error *error)
{
    const char *name = tl_model_body_description(room->model, body)->name;
    const tl_player *owner = tl_room_body_owner(room, body);
    const tl_player *holder = tl_room_player(room, tl_model_body_holder(room->model, body));
    if (owner && owner != player)
        return TL_FAIL_FOR(OWNERSHIP, error, "%s belongs to another player, %s", name, owner->name);
    if (!owner && room->scene->n_seats > 0 && player->role != TL__ROLE__OPERATOR)
        return TL_FAIL_FOR(OWNERSHIP, error,
                           "%s is not yours; in a scene with seats, a player drives only its own bodies", name);
    return !holder || holder == player ||
           TL_FAIL_FOR(OWNERSHIP, error, "%s is held by another player, %s", name, holder->name);
}

static void follow_edit(tl_room *room, uint32_t body)
{
    tl_subject subject = {.body = body};
    const tl_sheet *sheet = tl_ledger_find(&room->ledger, subject);
    if (!tl_room_body_revision(room, body)) {
        tl_hand_over(room, body, NULL);
        tl_ledger_remove(&room->ledger, subject);
    } else if (sheet && sheet->group != tl_room_body_group(room, body)) {
        tl_ledger_touch(&room->ledger, subject, tl_room_body_group(room, body));
    }
}

bool tl_obey_in_world(tl_room *room, tl_player_id player, const Tl__Command *command, tl_error *error)
{
    size_t edit = tl_model_edit_count(room->model);
    bool obeyed = tl_model_obey(room->model, command, player, error);
    for (; edit < tl_model_edit_count(room->model); edit++)
        follow_edit(room, tl_model_edited_body(room->model, edit));
    return obeyed;
}

static bool obey_player_in_world(tl_room *room, const tl_player *player, const Tl__Command *command, tl_error *error)
{
    tl_model_hide(room->model, ~tl_room_sight(room, player));
    uint32_t body = tl_model_driven_body(room->model, command);
    bool obeyed = (!body || check_right_to_drive(room, player, body, error)) &&
                  tl_obey_in_world(room, player->id, command, error);
    tl_model_hide(room->model, 0);
    return obeyed;
}

/* The rest */

static bool obey_in_game(tl_room *room, const Tl__Command *command, tl_error *error)
{
    switch (command->action_case) {
    case TL__COMMAND__ACTION_TELL:
        return tl_obey_tell(room, command->tell, error);
    case TL__COMMAND__ACTION_PROPERTY:
        return tl_obey_property(room, command->property, error);
    case TL__COMMAND__ACTION_GIVE:
        return tl_obey_give(room, command->give, error);
    case TL__COMMAND__ACTION_SHOW:
        return tl_obey_show(room, command->show, error);
    case TL__COMMAND__ACTION_KICK:
        return tl_obey_kick(room, command->kick, error);
    case TL__COMMAND__ACTION_FINISH:
        return tl_obey_finish(room, command->finish, error);
    default:
        room->paused = command->action_case == TL__COMMAND__ACTION_PAUSE;
        return true;
    }
}

static bool obey_as_player(tl_room *room, tl_player *player, const Tl__Command *command, tl_error *error)
{
    switch (command->action_case) {
    case TL__COMMAND__ACTION_SEND:
        return tl_obey_send(room, player, command->send, error);
    case TL__COMMAND__ACTION_LEAVE:
        tl_obey_leave(room, player, NULL);
        return true;
    case TL__COMMAND__ACTION_DROP:
        tl_obey_drop(room, player, command->drop);
        return true;
    case TL__COMMAND__ACTION_RELEASE:
        tl_model_release(room->model, player->id);
        return true;
    default:
        return obey_in_game(room, command, error);
    }
}

/* A client may claim any view, so it gets the nearest that the history has. */
static void note_view(const tl_room *room, tl_player *player, const Tl__Command *command)
{
    if (command->has_seen && !isnan(command->seen))
        player->lag = fmin(fdim((double)room->tick, command->seen), tl_model_history(room->model));
}

static bool obey_player(tl_room *room, tl_player_id id, const Tl__Command *command, tl_error *error)
{
    if (command->action_case == TL__COMMAND__ACTION_JOIN)
        return tl_obey_join(room, id, command->join, error) || tl_fail_within(error, "join");
    tl_player *player = tl_players_find(&room->players, id);
    if (!player)
        return tl_fail(error, "player %u has not joined", id);
    if (!check_role(room, player, command, error))
        return false;
    note_view(room, player, command);
    if (tl_acts_on_world(command))
        return obey_player_in_world(room, player, command, error);
    return obey_as_player(room, player, command, error) || tl_fail_within(error, "%s", name_of(command));
}

static bool obey_scene(tl_room *room, const Tl__Command *command, tl_error *error)
{
    if (tl_needs_player(command))
        return tl_fail(error, "only a player can %s", name_of(command));
    if (tl_acts_on_world(command))
        return tl_obey_in_world(room, 0, command, error);
    return obey_in_game(room, command, error) || tl_fail_within(error, "%s", name_of(command));
}

bool tl_obey(tl_room *room, tl_player_id player, const Tl__Command *command, tl_error *error)
{
    bool obeyed = player ? obey_player(room, player, command, error) : obey_scene(room, command, error);
    if (!room->is_in_hook)
        tl_remove_kicked(room);
    return obeyed;
}
