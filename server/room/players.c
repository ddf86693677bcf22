#include "players.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "proto/memory.h"

void tl_players_free(tl_players *players)
{
    free(players->members);
}

static int compare_with_member(const void *id, const void *member)
{
    tl_player_id a = *(const tl_player_id *)id;
    tl_player_id b = ((const tl_player *)member)->id;
    return a < b ? -1 : a > b;
}

tl_player *tl_players_find(const tl_players *players, tl_player_id id)
{
    if (players->count == 0)
        return NULL;
    return bsearch(&id, players->members, players->count, sizeof(tl_player), compare_with_member);
}

bool tl_players_admit(tl_players *players, tl_player_id id, const char *name, tl_error *error)
{
    if (!tl_check_name(name, error))
        return false;
    players->members = tl_reserve(players->members, &players->capacity, players->count + 1, sizeof(tl_player));
    tl_player *place = players->members + players->count++;
    for (; place > players->members && place[-1].id > id; place--)
        *place = place[-1];
    *place = (tl_player){.id = id};
    (void)snprintf(place->name, sizeof place->name, "%s", name);
    return true;
}

static bool join(tl_players *players, tl_player_id id, const Tl__Join *request, tl_error *error)
{
    if (tl_players_find(players, id))
        return tl_fail(error, "player %u has already joined", id);
    return tl_players_admit(players, id, request->name ? request->name : "", error) || tl_fail_within(error, "join");
}

static void leave(tl_players *players, tl_model *model, tl_player *player)
{
    tl_model_release(model, player->id);
    size_t later = (size_t)(players->members + --players->count - player);
    memmove(player, player + 1, later * sizeof *player);
}

static bool check_not_held(const tl_players *players, const tl_model *model, const tl_room_input *input,
                           tl_error *error)
{
    uint32_t body = tl_model_driven_body(model, input->command);
    tl_player_id holder = tl_model_body_holder(model, body);
    if (holder == 0 || holder == input->player)
        return true;
    const char *name = tl_players_find(players, holder)->name;
    return tl_fail(error, "%s is held by another player%s%s", tl_model_body_description(model, body)->name,
                   name[0] ? ", " : "", name);
}

bool tl_players_obey(tl_players *players, tl_model *model, const tl_room_input *input, tl_error *error)
{
    const Tl__Command *command = input->command;
    if (input->player == 0)
        return tl_model_obey(model, command, 0, error);
    if (command->action_case == TL__COMMAND__ACTION_JOIN)
        return join(players, input->player, command->join, error);

    tl_player *player = tl_players_find(players, input->player);
    if (!player)
        return tl_fail(error, "player %u has not joined", input->player);
    if (command->action_case == TL__COMMAND__ACTION_RELEASE)
        tl_model_release(model, player->id);
    else if (command->action_case == TL__COMMAND__ACTION_LEAVE)
        leave(players, model, player);
    else
        return check_not_held(players, model, input, error) && tl_model_obey(model, command, player->id, error);
    return true;
}

uint64_t tl_players_hash(const tl_players *players, uint64_t seed)
{
    for (size_t i = 0; i < players->count; i++)
        seed = XXH3_64bits_withSeed(&players->members[i].id, sizeof(tl_player_id), seed);
    return seed;
}
