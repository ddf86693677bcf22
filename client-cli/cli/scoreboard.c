#include "scoreboard.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "grid.h"
#include "label.h"
#include "proto/fields.h"

static Tl__Role role_of(const tl_client_player *player)
{
    return (Tl__Role)(player->role - TL_CLIENT_SPECTATOR);
}

/* Messages */

Tl__FreeForm *tl_describe_json(const char *json, tl_pool *pool)
{
    if (!json || !*json || strcmp(json, "null") == 0)
        return NULL;
    Tl__FreeForm *message = tl_pool_message(pool, &tl__free_form__descriptor);
    message->json = (char *)json;
    return message;
}

Tl__PlayerState *tl_describe_player(const tl_client *client, const tl_client_player *player, tl_pool *pool)
{
    Tl__PlayerState *message = tl_pool_message(pool, &tl__player_state__descriptor);
    TL_GIVE(*message, id, player->id);
    TL_GIVE(*message, role, role_of(player));
    message->has_away = message->away = player->away;
    message->name = (char *)player->name;
    message->seat = *player->seat ? (char *)player->seat : NULL;
    message->n_bodies = player->body_count;
    message->bodies = (uint32_t *)player->bodies;
    message->properties = tl_describe_json(tl_client_player_property(client, player->id, NULL), pool);
    return message;
}

Tl__PlayerState **tl_describe_players(const tl_client *client, size_t *count, tl_pool *pool)
{
    *count = tl_client_player_count(client);
    Tl__PlayerState **players = (Tl__PlayerState **)tl_pool_allocate(pool, *count, sizeof(Tl__PlayerState *));
    tl_client_player player;
    for (size_t i = 0; tl_client_player_at(client, i, &player); i++)
        players[i] = tl_describe_player(client, &player, pool);
    return players;
}

Tl__Ending *tl_describe_ending(const tl_client_ending *ending, tl_pool *pool)
{
    Tl__Ending *message = tl_pool_message(pool, &tl__ending__descriptor);
    TL_GIVE(*message, cause, tl_enum_named(&tl__ending__cause__descriptor, ending->cause));
    TL_GIVE(*message, tick, ending->tick);
    message->result = tl_describe_json(ending->result, pool);
    message->reason = *ending->reason ? (char *)ending->reason : NULL;
    return message;
}

/* For people */

void tl_print_players(const tl_client *client, FILE *out)
{
    tl_grid grid = {.headings = (const char *[]){">id", "player", "role", "seat", "status", "properties", NULL}};
    tl_client_player player;
    for (size_t i = 0; tl_client_player_at(client, i, &player); i++) {
        const ProtobufCEnumValue *role =
            protobuf_c_enum_descriptor_get_value(&tl__role__descriptor, (int)role_of(&player));
        tl_enum_name spelling = role ? tl_enum_spelling(role) : (tl_enum_name){"?"};
        const char *properties = tl_client_player_property(client, player.id, NULL);
        tl_grid_whole(&grid, player.id);
        tl_grid_text(&grid, player.name);
        tl_grid_text(&grid, spelling.text);
        tl_grid_text(&grid, player.seat);
        tl_grid_text(&grid, player.away ? "away" : "here");
        tl_grid_text(&grid, properties ? properties : "");
    }
    tl_grid_flush(&grid, out);
}

void tl_print_ending(const tl_client_ending *ending, FILE *out)
{
    fprintf(out, "%s at tick %" PRIu64, ending->cause, ending->tick);
    const char *detail = strcmp(ending->result, "null") != 0 ? ending->result : ending->reason;
    fputs(*detail ? ": " : "", out);
    tl_label_print(out, detail, INT_MAX);
    fputc('\n', out);
}

void tl_print_scoreboard(const tl_client *client, bool whole, const tl_client_body *bodies, size_t count, FILE *out)
{
    if (whole && tl_client_player_count(client) > 0) {
        fputc('\n', out);
        tl_print_players(client, out);
    }
    tl_grid grid = {.headings = (const char *[]){"of", "properties", NULL}};
    const char *properties = tl_client_room_property(client, NULL);
    if (whole && properties) {
        tl_grid_text(&grid, "(room)");
        tl_grid_text(&grid, properties);
    }
    for (size_t i = 0; i < count; i++) {
        properties = tl_client_body_property(client, bodies[i].id, NULL);
        if (properties) {
            tl_grid_body(&grid, (tl_client_found){bodies[i].id, bodies[i].name});
            tl_grid_text(&grid, properties);
        }
    }
    if (grid.count > 0) {
        fputc('\n', out);
        tl_grid_flush(&grid, out);
    }
}
