#include "players.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "proto/memory.h"

_Static_assert(TL_MAX_THRUSTERS <= 64, "a hold has one bit for each thruster");

void tl_players_init(tl_players *players, const tl_model *model)
{
    *players = (tl_players){.holds = tl_allocate(tl_model_last_body_id(model) + 1, sizeof(tl_hold))};
}

void tl_players_free(tl_players *players)
{
    free(players->members);
    free(players->holds);
}

static int compare_with_member(const void *id, const void *member)
{
    tl_player_id a = *(const tl_player_id *)id;
    tl_player_id b = ((const tl_player *)member)->id;
    return a < b ? -1 : a > b;
}

static tl_player *find(const tl_players *players, tl_player_id id)
{
    if (players->count == 0)
        return NULL;
    return bsearch(&id, players->members, players->count, sizeof(tl_player), compare_with_member);
}

static bool join(tl_players *players, tl_player_id id, const char *name, tl_error *error)
{
    if (find(players, id))
        return tl_fail(error, "player %u has already joined", id);
    if (!tl_check_name(name, error))
        return tl_fail_within(error, "join");

    players->members = tl_reserve(players->members, &players->capacity, players->count + 1, sizeof(tl_player));
    tl_player *place = players->members + players->count++;
    for (; place > players->members && place[-1].id > id; place--)
        *place = place[-1];
    *place = (tl_player){.id = id};
    (void)snprintf(place->name, sizeof place->name, "%s", name);
    return true;
}

static void release(tl_players *players, tl_model *model, tl_player *player)
{
    if (player->first_held)
        tl_model_end_forces(model, player->id);
    while (player->first_held) {
        tl_hold *hold = &players->holds[player->first_held];
        tl_model_reset_throttles(model, player->first_held, hold->thrusters);
        player->first_held = hold->next_held;
        *hold = (tl_hold){0};
    }
}

static void leave(tl_players *players, tl_model *model, tl_player *player)
{
    release(players, model, player);
    size_t later = (size_t)(players->members + --players->count - player);
    memmove(player, player + 1, later * sizeof *player);
}

static bool drive(tl_players *players, tl_model *model, tl_player *player, const Tl__Command *command, tl_error *error)
{
    tl_action action;
    if (!tl_model_resolve(model, command, &action, error))
        return false;
    tl_hold *hold = &players->holds[action.body];
    const tl_player *holder = hold->holder == player->id ? player : find(players, hold->holder);
    if (holder && holder != player)
        return tl_fail(error, "%s is held by another player%s%s", tl_model_body_description(model, action.body)->name,
                       holder->name[0] ? ", " : "", holder->name);
    if (!tl_model_apply(model, &action, player->id, error))
        return false;

    if (!holder) {
        *hold = (tl_hold){.holder = player->id, .next_held = player->first_held};
        player->first_held = action.body;
    }
    if (action.kind == TL_ACTION_THROTTLE)
        hold->thrusters |= UINT64_C(1) << action.thruster;
    return true;
}

bool tl_players_obey(tl_players *players, tl_model *model, const tl_room_input *input, tl_error *error)
{
    const Tl__Command *command = input->command;
    if (input->player == 0) {
        tl_action action;
        return tl_model_resolve(model, command, &action, error) && tl_model_apply(model, &action, 0, error);
    }
    if (command->action_case == TL__COMMAND__ACTION_JOIN)
        return join(players, input->player, command->join->name ? command->join->name : "", error);

    tl_player *player = find(players, input->player);
    if (!player)
        return tl_fail(error, "player %u has not joined", input->player);
    if (command->action_case == TL__COMMAND__ACTION_RELEASE)
        release(players, model, player);
    else if (command->action_case == TL__COMMAND__ACTION_LEAVE)
        leave(players, model, player);
    else
        return drive(players, model, player, command, error);
    return true;
}

uint64_t tl_players_hash(const tl_players *players, uint64_t seed)
{
    for (size_t i = 0; i < players->count; i++) {
        const tl_player *player = &players->members[i];
        seed = XXH3_64bits_withSeed(&player->id, sizeof player->id, seed);
        for (uint32_t body = player->first_held; body; body = players->holds[body].next_held) {
            const uint64_t values[] = {body, players->holds[body].thrusters};
            seed = XXH3_64bits_withSeed(values, sizeof values, seed);
        }
    }
    return seed;
}
