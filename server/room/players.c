#include "players.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "internal.h"
#include "proto/fields.h"
#include "proto/text.h"

static void free_player(tl_player *player)
{
    free(player->name);
    free(player->claims);
    free(player->kicked_for);
    free(player->bodies);
    free(player);
}

void tl_players_free(tl_players *players)
{
    for (size_t i = 0; i < players->count; i++)
        free_player(players->members[i]);
    free(players->members);
    tl_names_free(&players->ids_by_name);
    tl_map_free(&players->owners);
}

static int compare_with_member(const void *id, const void *member)
{
    tl_player_id a = *(const tl_player_id *)id;
    tl_player_id b = (*(tl_player *const *)member)->id;
    return a < b ? -1 : a > b;
}

static tl_player **place_of(const tl_players *players, tl_player_id id)
{
    if (players->count == 0)
        return NULL;
    return bsearch(&id, players->members, players->count, sizeof(tl_player *), compare_with_member);
}

tl_player *tl_players_find(const tl_players *players, tl_player_id id)
{
    tl_player **place = place_of(players, id);
    return place ? *place : NULL;
}

tl_player *tl_players_named(const tl_players *players, const char *name)
{
    return tl_players_find(players, tl_names_find(&players->ids_by_name, name));
}

tl_player *tl_players_owner(const tl_players *players, uint32_t body)
{
    const tl_map_value *found = tl_map_find(&players->owners, body);
    return found ? found->pointer : NULL;
}

/* Coming and going */

static bool check_newcomer(const tl_players *players, const char *name, const Tl__Join *join, tl_error *error)
{
    if (!tl_check_name(name, error) || !tl_check_value("claims", join->claims, TL_MAX_MESSAGE_BYTES, error))
        return false;
    if (!protobuf_c_enum_descriptor_get_value(&tl__role__descriptor, join->role))
        return tl_fail_at(error, "role", "there is no role %d", join->role);
    return join->visitor || !tl_players_named(players, name) ||
           tl_fail_at(error, "name", "there is already a player \"%s\"", name);
}

static bool is_anonymous(const Tl__Join *join)
{
    return !join->name || !join->name[0];
}

tl_player_name_text tl_player_name(tl_player_id id, const Tl__Join *join)
{
    tl_player_name_text name;
    if (is_anonymous(join))
        (void)snprintf(name.text, sizeof name.text, "guest-%u", id);
    else
        (void)snprintf(name.text, sizeof name.text, "%s", join->name);
    return name;
}

tl_player *tl_players_admit(tl_players *players, tl_player_id id, const Tl__Join *join, tl_error *error)
{
    tl_player_name_text name = tl_player_name(id, join);
    if (!check_newcomer(players, name.text, join, error))
        return NULL;

    tl_player *player = tl_allocate(1, sizeof *player);
    *player = (tl_player){.id = id,
                          .name = tl_copy_text(name.text),
                          .role = join->role,
                          .visitor = join->visitor,
                          .anonymous = is_anonymous(join),
                          .claims = tl_copy_text(tl_json_of(join->claims))};
    players->members = tl_reserve(players->members, &players->capacity, players->count + 1, sizeof(tl_player *));
    tl_player **place = players->members + players->count++;
    for (; place > players->members && place[-1]->id > id; place--)
        *place = place[-1];
    *place = player;
    if (!player->visitor)
        tl_names_put(&players->ids_by_name, player->name, id);
    return player;
}

void tl_players_remove(tl_players *players, tl_player *player)
{
    for (size_t i = 0; i < player->body_count; i++)
        tl_map_remove(&players->owners, player->bodies[i]);
    if (!player->visitor)
        tl_names_remove(&players->ids_by_name, player->name);
    players->away_count -= player->away;
    players->kicked_count -= player->kicked_for != NULL;
    tl_player **place = place_of(players, player->id);
    memmove(place, place + 1, (size_t)(players->members + --players->count - place) * sizeof(tl_player *));
    free_player(player);
}

void tl_players_set_away(tl_players *players, tl_player *player, bool away)
{
    players->away_count = players->away_count - player->away + away;
    player->away = away;
    player->leaves_at = 0;
}

/* Bodies */

static void take_from(tl_player *player, uint32_t body)
{
    size_t kept = 0;
    for (size_t i = 0; i < player->body_count; i++)
        if (player->bodies[i] != body)
            player->bodies[kept++] = player->bodies[i];
    player->body_count = kept;
}

static void add_to(tl_player *player, uint32_t body)
{
    player->bodies = tl_reserve(player->bodies, &player->body_capacity, player->body_count + 1, sizeof body);
    uint32_t *place = player->bodies + player->body_count++;
    for (; place > player->bodies && place[-1] > body; place--)
        *place = place[-1];
    *place = body;
}

void tl_players_set_owner(tl_players *players, uint32_t body, tl_player *owner)
{
    tl_player *before = tl_players_owner(players, body);
    if (before) {
        take_from(before, body);
        tl_map_remove(&players->owners, body);
    }
    if (owner) {
        add_to(owner, body);
        tl_map_enter(&players->owners, body)->pointer = owner;
    }
}

/* Reading */

Tl__PlayerState *tl_player_state(const tl_player *player, tl_pool *pool)
{
    Tl__PlayerState *state = tl_pool_message(pool, &tl__player_state__descriptor);
    TL_GIVE(*state, id, player->id);
    state->name = player->name;
    TL_GIVE(*state, role, player->role);
    state->seat = player->seat ? player->seat->name : NULL;
    state->has_away = state->away = player->away;
    state->bodies = player->bodies;
    state->n_bodies = player->body_count;
    return state;
}

static uint64_t hash_player(const tl_player *player, uint64_t seed)
{
    const double values[] = {player->id,  player->role, player->visitor,           player->anonymous,  player->sight,
                             player->lag, player->away, (double)player->leaves_at, player->seat_number};
    seed = XXH3_64bits_withSeed(values, sizeof values, seed);
    seed = XXH3_64bits_withSeed(player->bodies, player->body_count * sizeof *player->bodies, seed);
    seed = tl_hash_text(player->seat ? player->seat->name : NULL, seed);
    return tl_hash_text(player->claims, tl_hash_text(player->name, seed));
}

uint64_t tl_players_hash(const tl_players *players, uint64_t seed)
{
    for (size_t i = 0; i < players->count; i++)
        seed = hash_player(players->members[i], seed);
    return seed;
}

const tl_player *tl_room_player(const tl_room *room, tl_player_id id)
{
    return tl_players_find(&room->players, id);
}

const tl_player *tl_room_player_named(const tl_room *room, const char *name)
{
    return tl_players_named(&room->players, name);
}

const tl_player *tl_room_player_at(const tl_room *room, size_t index)
{
    return index < room->players.count ? room->players.members[index] : NULL;
}

const tl_player *tl_room_body_owner(const tl_room *room, uint32_t id)
{
    return tl_players_owner(&room->players, id);
}
