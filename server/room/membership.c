/* Players come, drop, return and go. */
#include <math.h>
#include <stdlib.h>

#include "internal.h"

static const double least_grace_in_outage = 60; /* s */

static void announce(tl_room *room, const tl_player *player, Tl__Event__Kind kind, const char *reason)
{
    tl_ledger_touch(&room->ledger, (tl_subject){.player = player->id}, 0);
    Tl__Event *event = tl_news_raise(&room->news, room->tick + 1, kind, (tl_audience){0});
    event->player = tl_pool_keep(&room->news.pool, player->name);
    event->reason = tl_pool_keep(&room->news.pool, reason);
}

static void remove_player(tl_room *room, tl_player *player)
{
    tl_model_release(room->model, player->id);
    tl_ledger_remove(&room->ledger, (tl_subject){.player = player->id});
    tl_players_remove(&room->players, player);
}

void tl_obey_leave(tl_room *room, tl_player *player, const char *reason)
{
    if (!player->visitor) {
        tl_call_rules(room, (tl_hook){.kind = TL_HOOK_LEAVE, .player = player});
        tl_vacate_seat(room, player);
        announce(room, player, TL__EVENT__KIND__PLAYER_LEFT, reason);
    }
    remove_player(room, player);
}

static bool admit(tl_room *room, tl_player_id id, const Tl__Join *join, tl_error *error)
{
    tl_player *player = tl_players_admit(&room->players, id, join, error);
    if (!player)
        return false;
    if (!tl_take_seat(room, player, join, error)) {
        remove_player(room, player);
        return false;
    }
    if (!player->visitor) {
        announce(room, player, TL__EVENT__KIND__PLAYER_JOINED, NULL);
        tl_call_rules(room, (tl_hook){.kind = TL_HOOK_JOIN, .player = player});
    }
    return true;
}

bool tl_obey_join(tl_room *room, tl_player_id id, const Tl__Join *join, tl_error *error)
{
    tl_player *player = tl_players_find(&room->players, id);
    if (player && !player->away)
        return tl_fail(error, "player %u has already joined", id);
    if (player && player->role == join->role) {
        tl_players_set_away(&room->players, player, false);
        announce(room, player, TL__EVENT__KIND__PLAYER_RETURNED, NULL);
        return true;
    }
    /* In another role, it is not the same to the rules. */
    if (player)
        tl_obey_leave(room, player, NULL);
    return admit(room, id, join, error);
}

static bool is_waited_for(const tl_room *room, const tl_player *player)
{
    const Tl__Scene *scene = room->scene;
    return (scene->n_seats > 0 || scene->rules) && !player->anonymous && !player->visitor &&
           player->role != TL__ROLE__SPECTATOR;
}

void tl_obey_drop(tl_room *room, tl_player *player, const Tl__Drop *drop)
{
    double grace = fmax(room->scene->grace, drop->outage ? least_grace_in_outage : 0);
    if (grace == 0 || !is_waited_for(room, player)) {
        tl_obey_leave(room, player, NULL);
    } else if (!player->away) {
        tl_model_release(room->model, player->id);
        tl_players_set_away(&room->players, player, true);
        player->leaves_at = tl_room_world_tick(room) + (uint64_t)ceil(grace * room->scene->rate);
        announce(room, player, TL__EVENT__KIND__PLAYER_DROPPED, NULL);
    }
}

/* As one leaves, the rules may kick another. */
void tl_remove_kicked(tl_room *room)
{
    tl_players *players = &room->players;
    while (players->kicked_count > 0) {
        tl_player **first = players->members;
        while (!(*first)->kicked_for)
            first++;
        tl_obey_leave(room, *first, (*first)->kicked_for);
    }
}

void tl_remove_overdue(tl_room *room)
{
    tl_players *players = &room->players;
    for (size_t i = 0; i < players->count && players->away_count > 0;) {
        tl_player *player = players->members[i];
        if (player->away && player->leaves_at <= tl_room_world_tick(room))
            tl_obey_leave(room, player, NULL);
        else
            i++;
    }
}
