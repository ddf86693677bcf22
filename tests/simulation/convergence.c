/* Once its room stands still, a client knows all of it that it may and wants to, and nothing else. */
#include <string.h>

#include "room/views.h"
#include "simulation.h"

static bool differ(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") != 0;
}

/* A focus that follows is the server's to keep. */
static bool is_wanted(const tl_client *client, const tl_room *room, uint32_t id)
{
    const tl_client_interest *interest = &client->interest;
    if (client->lockstep.is_on || interest->radius == 0)
        return true;
    tl_body_state body;
    tl_room_body_state(room, id, &body);
    const double *center = interest->center;
    return !interest->follow && hypot(hypot(body.position.x - center[0], body.position.y - center[1]),
                                      body.position.z - center[2]) <= interest->radius;
}

static const char *compare_body(const tl_client *client, const run *in, const tl_client_body *body)
{
    const Tl__Body *truth = tl_room_body_description(in->room, body->id);
    const Tl__Body *shown = tl_mirror_description(&client->mirror, tl_mirror_find_id(&client->mirror, body->id))->body;
    if (differ(shown->name, truth->name) || shown->mass != truth->mass)
        return "a body's description is out of date";
    return mirrors_moment(body, in->moments.items[in->moments.count - 1]) ? NULL : "a body's state is out of date";
}

static const char *compare_bodies(const tl_client *client, const run *in, uint32_t sight)
{
    const tl_room *room = in->room;
    for (uint32_t id = 1; id <= tl_room_last_body_id(room); id++) {
        bool is_visible = tl_room_body_revision(room, id) && sight >> tl_room_body_group(room, id) & 1;
        tl_client_body body;
        bool is_shown = tl_client_body_by_id(client, id, &body);
        if (is_shown && !is_visible)
            return "it shows a body that is gone or hidden";
        if (!is_shown && is_visible && is_wanted(client, room, id))
            return "it lacks a body";
        if (is_shown && compare_body(client, in, &body))
            return compare_body(client, in, &body);
        if (differ(tl_client_body_property(client, id, "score"),
                   is_visible ? tl_room_property(room, (tl_subject){.body = id}, "score") : NULL))
            return "a body's property differs";
    }
    return NULL;
}

static const char *compare_players(const tl_client *client, const tl_room *room)
{
    size_t count = 0;
    const tl_player *truth;
    for (size_t i = 0; (truth = tl_room_player_at(room, i)); i++) {
        tl_client_player shown;
        if (truth->visitor)
            continue;
        if (!tl_client_player_at(client, count++, &shown) || shown.id != truth->id || differ(shown.name, truth->name) ||
            shown.away != truth->away || differ(shown.seat, truth->seat ? truth->seat->name : NULL))
            return "a player differs";
        if (shown.id == client->player &&
            (shown.body_count != truth->body_count ||
             (shown.body_count && memcmp(shown.bodies, truth->bodies, shown.body_count * sizeof *shown.bodies) != 0)))
            return "its own bodies differ";
        if (differ(tl_client_player_property(client, shown.id, "score"),
                   tl_room_property(room, (tl_subject){.player = shown.id}, "score")))
            return "a player's property differs";
    }
    return count == tl_client_player_count(client) ? NULL : "it lists a player who has gone";
}

static const char *compare_room(const tl_client *client, const run *in)
{
    const tl_room *room = in->room;
    const tl_player *self = tl_room_player(room, client->player);
    if (!self || self->away)
        return "it has no player";
    if (!in->is_lockstep && !tl_room_is_paused(room))
        return "its room has not paused";
    if (tl_client_paused(client) != tl_room_is_paused(room) ||
        tl_client_time(client) != (double)tl_room_world_tick(room) / tl_room_scene(room)->rate)
        return "its time differs";
    if (differ(tl_client_room_property(client, "score"), tl_room_property(room, (tl_subject){0}, "score")))
        return "the room's property differs";
    const char *difference = compare_players(client, room);
    return difference ? difference : compare_bodies(client, in, tl_room_sight(room, self));
}

const char *find_divergence(const connection *viewer)
{
    const tl_client *client = viewer->client;
    if (!viewer->guest || viewer->down.closed || viewer->is_leaving)
        return "it has neither begun nor ended";
    if (viewer->pending > 0)
        return "a call has had no outcome";
    if (client->options.lobby)
        return client->state == TL_CONNECTION_LOBBY ? NULL : "it has not been admitted";
    const run *in = client->mirror.whole ? run_shown_by(viewer) : NULL;
    if (!in || !in->room)
        return "it shows no room that is open";
    return compare_room(client, in);
}
