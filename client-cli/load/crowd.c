#include "crowd.h"

#include <stdlib.h>

#include "proto/clock.h"

/* A tick's snapshots for this many fit even a default receive buffer, and an idle socket costs little to ask. */
enum { BOTS_A_SOCKET = 64, MAX_EVENTS = 64 * BOTS_A_SOCKET };

static bool open_squad(tl_squad *squad, const tl_load_options *options, uint32_t index, tl_address server,
                       tl_error *error)
{
    squad->udp = tl_udp_open(squad->bot_count, error);
    tl_impairment impairment = options->impairment;
    if (!squad->udp || (impairment.loss == 0 && impairment.delay == 0 && impairment.jitter == 0))
        return squad->udp != NULL;
    squad->relay = tl_relay_create(server, impairment, (tl_dice){options->seed, TL_DICE_NETWORK, index, 0}, error);
    return squad->relay != NULL;
}

bool tl_crowd_open(tl_crowd *crowd, tl_arena *arena, tl_address server, double ramp, tl_error *error)
{
    const tl_load_options *options = arena->options;
    uint32_t count = options->clients, squad_count = (count + BOTS_A_SOCKET - 1) / BOTS_A_SOCKET;
    *crowd = (tl_crowd){
        .bots = tl_allocate(count, sizeof *crowd->bots),
        .bot_count = count,
        .squads = tl_allocate(squad_count, sizeof *crowd->squads),
        .squad_count = squad_count,
        .churn = {options->seed, TL_DICE_CHURN, 0, 0},
        .pumped_at = tl_now(),
        .joining = count,
    };
    for (uint32_t index = 0; index < squad_count; index++) {
        uint32_t first = index * BOTS_A_SOCKET;
        tl_squad *squad = &crowd->squads[index];
        squad->bots = &crowd->bots[first];
        squad->bot_count = count - first < BOTS_A_SOCKET ? count - first : BOTS_A_SOCKET;
        if (!open_squad(squad, options, index, server, error))
            return false;
        tl_address address = squad->relay ? tl_relay_address(squad->relay) : server;
        for (uint32_t i = first; i < first + squad->bot_count; i++)
            tl_bot_start(&crowd->bots[i], arena, i, squad->udp, address, crowd->pumped_at + ramp * i / count);
    }
    return true;
}

void tl_crowd_close(tl_crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->bot_count; i++)
        tl_remote_hang_up(&crowd->bots[i].remote);
    for (uint32_t i = 0; i < crowd->squad_count; i++) {
        tl_udp_destroy(crowd->squads[i].udp);
        tl_relay_destroy(crowd->squads[i].relay);
    }
    free(crowd->bots);
    free(crowd->squads);
    *crowd = (tl_crowd){0};
}

static void receive(tl_squad *squad, tl_arena *arena)
{
    if (squad->relay)
        tl_relay_pump(squad->relay, tl_now());
    tl_udp_event event;
    for (int i = 0; i < MAX_EVENTS && tl_udp_next(squad->udp, &event); i++)
        if (*event.user && tl_remote_unseal(*event.user, &event))
            tl_bot_handle(*event.user, arena, &event, tl_now());
}

static void take_turns(tl_crowd *crowd, tl_squad *squad, tl_arena *arena)
{
    double now = tl_now();
    bool any = false;
    for (tl_bot *bot = squad->bots; bot < squad->bots + squad->bot_count; bot++) {
        if (!bot->ended && now >= bot->next_turn) {
            tl_bot_take_turn(bot, arena, now);
            any = true;
        }
        crowd->playing += bot->remote.client && bot->remote.snapshot_rate > 0;
        crowd->joining += !bot->ended && !bot->joined;
        crowd->ended += bot->ended;
    }
    if (any)
        tl_udp_flush(squad->udp);
    if (any && squad->relay)
        tl_relay_pump(squad->relay, now);
}

void tl_crowd_pump(tl_crowd *crowd, tl_arena *arena)
{
    crowd->playing = crowd->joining = crowd->ended = 0;
    for (uint32_t i = 0; i < crowd->squad_count; i++) {
        receive(&crowd->squads[i], arena);
        take_turns(crowd, &crowd->squads[i], arena);
    }
    double now = tl_now();
    arena->tally.client_seconds += crowd->playing * (now - crowd->pumped_at);
    crowd->pumped_at = now;
}

void tl_crowd_replace_one(tl_crowd *crowd, tl_arena *arena, double now)
{
    uint32_t first = (uint32_t)tl_roll(&crowd->churn, 0, crowd->bot_count);
    for (uint32_t i = 0; i < crowd->bot_count; i++) {
        tl_bot *bot = &crowd->bots[(first + i) % crowd->bot_count];
        if (bot->joined && tl_remote_is_served(&bot->remote, now)) {
            tl_bot_leave(bot, arena, now);
            arena->ledger.leaves++;
            return;
        }
    }
}

void tl_crowd_count_traffic(tl_crowd *crowd, tl_udp_traffic *sum)
{
    for (uint32_t i = 0; i < crowd->squad_count; i++) {
        tl_udp_count_traffic(crowd->squads[i].udp, sum);
        if (crowd->squads[i].relay)
            sum->overflows += tl_relay_take_overflows(crowd->squads[i].relay);
    }
}
