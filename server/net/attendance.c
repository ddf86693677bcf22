/* Sessions become players, and cease to be. */
#include <string.h>

#include "proto/names.h"
#include "state.h"

static const Tl__Command leave_command = TL_BARE_COMMAND(LEAVE, Tl__Leave, leave);
static const Tl__Command drop_command = TL_BARE_COMMAND(DROP, Tl__Drop, drop);

static void part(tl_server *server, tl_session *session)
{
    tl_map_remove(&server->sessions_by_player, session->player);
    session->player = 0;
    session->self = NULL;
}

void tl_remove_player(tl_server *server, tl_session *session)
{
    if (!session->player)
        return;
    tl_add_input(server, session->player, session->said_goodbye ? &leave_command : &drop_command, (tl_origin){0});
    part(server, session);
}

void tl_drop_absent_players(tl_server *server)
{
    static const Tl__Drop outage = {PROTOBUF_C_MESSAGE_INIT(&tl__drop__descriptor), .has_outage = true, .outage = true};
    static const Tl__Command command = {PROTOBUF_C_MESSAGE_INIT(&tl__command__descriptor),
                                        .action_case = TL__COMMAND__ACTION_DROP, .drop = (Tl__Drop *)&outage};
    const tl_player *player;
    for (size_t i = 0; (player = tl_room_player_at(server->stage.room, i)); i++)
        if (player->id <= TL_LAST_PLAYER_ID && !player->away)
            tl_add_input(server, player->id, &command, (tl_origin){0});
}

static tl_player_id new_id(tl_server *server)
{
    do
        server->last_player = server->last_player % TL_LAST_PLAYER_ID + 1;
    while (tl_room_player(server->stage.room, server->last_player));
    return server->last_player;
}

/* The old connection may be dead without the server knowing, so the new one always wins. */
static tl_player_id take_over(tl_server *server, const tl_player *player)
{
    const tl_map_value *found = tl_map_find(&server->sessions_by_player, player->id);
    if (found) {
        tl_session *old = found->pointer;
        tl_session_dismiss(old, TL__DISMISSAL__CAUSE__REPLACED, "the same player has connected again");
        part(server, old);
    }
    tl_add_input(server, player->id, &drop_command, (tl_origin){0});
    return player->id;
}

/* Of two with one name, the second waits a tick, and then replaces the first. */
static void add_join(tl_server *server, tl_session *session, tl_names *joining)
{
    const Tl__Join *join = session->join_command->join;
    bool is_named = !join->visitor && join->name && join->name[0];
    if (is_named && tl_names_put(joining, join->name, 1)) {
        server->has_newcomers = true;
        return;
    }
    const tl_player *known = is_named ? tl_room_player_named(server->stage.room, join->name) : NULL;
    session->player = known ? take_over(server, known) : new_id(server);
    tl_map_enter(&server->sessions_by_player, session->player)->pointer = session;
    tl_add_input(server, session->player, session->join_command, (tl_origin){session, 0});
    server->has_joins = true;
}

static void add_some_joins(tl_server *server, bool with_seat, tl_names *joining)
{
    for (size_t i = 0; i < server->session_count; i++) {
        tl_session *session = server->sessions[i];
        if (session->state == TL_SESSION_JOINING && (session->join_command->join->seat != NULL) == with_seat)
            add_join(server, session, joining);
    }
}

void tl_add_joins(tl_server *server)
{
    if (!server->has_newcomers)
        return;
    server->has_newcomers = false;
    tl_names joining = {0};
    /* Those who name a seat go first, as after a reset nobody else may take it. */
    add_some_joins(server, true, &joining);
    add_some_joins(server, false, &joining);
    tl_names_free(&joining);
}

void tl_refuse_join(tl_server *server, tl_session *session, const tl_error *error)
{
    bool is_full = strcmp(error->path, "join.seats") == 0;
    tl_error reason;
    tl_fail(&reason, "the player cannot join: %s", error->message);
    tl_session_dismiss(session, is_full ? TL__DISMISSAL__CAUSE__FULL : TL__DISMISSAL__CAUSE__OTHER, reason.message);
    part(server, session);
}

/* With a NULL name, anybody's. */
static const Tl__Event *find_departure(const tl_room *room, const char *name)
{
    size_t count;
    const Tl__Event *events = tl_room_events(room, &count);
    for (size_t i = count; i > 0; i--)
        if (events[i - 1].kind == TL__EVENT__KIND__PLAYER_LEFT && (!name || strcmp(events[i - 1].player, name) == 0))
            return &events[i - 1];
    return NULL;
}

static void dismiss_removed(tl_server *server, tl_session *session)
{
    const Tl__Event *departure =
        find_departure(server->stage.room, tl_player_name(session->player, session->join_command->join).text);
    tl_error reason;
    tl_fail(&reason, "the player was removed from the room%s%s", departure && departure->reason ? ": " : "",
            departure && departure->reason ? departure->reason : "");
    tl_session_dismiss(session, TL__DISMISSAL__CAUSE__KICKED, reason.message);
    part(server, session);
}

void tl_take_attendance(tl_server *server)
{
    if (!server->has_joins && !find_departure(server->stage.room, NULL))
        return;
    server->has_joins = false;
    for (size_t i = 0; i < server->session_count; i++) {
        tl_session *session = server->sessions[i];
        if (!session->player)
            continue;
        session->self = tl_room_player(server->stage.room, session->player);
        if (!session->self)
            dismiss_removed(server, session);
        else if (session->state == TL_SESSION_JOINING)
            tl_session_welcome(session);
    }
}
