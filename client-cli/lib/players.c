/* The public calls that read players and properties. */
#include "connection.h"

static const char *text_or_empty(const char *text)
{
    return text ? text : "";
}

static bool read_player(const tl_holder *holder, tl_client_player *player)
{
    if (!holder)
        return false;
    const Tl__PlayerState *state = holder->player;
    *player = (tl_client_player){.id = state->id,
                                 .name = text_or_empty(state->name),
                                 .role = tl_role_of(state->role),
                                 .seat = text_or_empty(state->seat),
                                 .away = state->away,
                                 .bodies = state->bodies,
                                 .body_count = state->n_bodies};
    return true;
}

const char *tl_client_room_name(const tl_client *client)
{
    return client ? text_or_empty(client->room) : "";
}

tl_client_player tl_client_self(const tl_client *client)
{
    if (!client)
        return (tl_client_player){.name = "", .seat = ""};
    tl_client_player self = {
        .id = client->player, .name = text_or_empty(client->name), .role = client->role, .seat = ""};
    tl_client_player_by_id(client, client->player, &self);
    return self;
}

size_t tl_client_player_count(const tl_client *client)
{
    return client ? client->sheets.holders.player_count : 0;
}

bool tl_client_player_at(const tl_client *client, size_t index, tl_client_player *player)
{
    return client && player && index < tl_client_player_count(client) &&
           read_player(&client->sheets.holders.items[index], player);
}

bool tl_client_player_by_id(const tl_client *client, uint32_t id, tl_client_player *player)
{
    return client && player && read_player(tl_sheets_find(&client->sheets, tl_player_key(id)), player);
}

static const char *property_of(const tl_client *client, uint64_t key, const char *name)
{
    const tl_holder *holder = tl_sheets_find(&client->sheets, key);
    return holder ? tl_held_get(&holder->properties, name) : NULL;
}

const char *tl_client_room_property(const tl_client *client, const char *name)
{
    return client ? property_of(client, tl_body_key(0), name) : NULL;
}

const char *tl_client_player_property(const tl_client *client, uint32_t player_id, const char *name)
{
    return client ? property_of(client, tl_player_key(player_id), name) : NULL;
}

const char *tl_client_body_property(const tl_client *client, uint32_t body_id, const char *name)
{
    if (!client)
        return NULL;
    return body_id ? property_of(client, tl_body_key(body_id), name) : NULL;
}
