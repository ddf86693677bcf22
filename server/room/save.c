/* A room to and from its saved message. */
#include "internal.h"
#include "proto/fields.h"
#include "proto/number.h"

enum { SAVE_VERSION = 1 };

Tl__SavedRoom *tl_room_save(const tl_room *room, tl_pool *pool)
{
    Tl__SavedRoom *saved = tl_pool_message(pool, &tl__saved_room__descriptor);
    TL_GIVE(*saved, version, SAVE_VERSION);
    saved->scene = (Tl__Scene *)room->scene;
    TL_GIVE(*saved, tick, room->tick);
    saved->n_players = room->players.count;
    saved->players = tl_pool_allocate(pool, saved->n_players, sizeof(Tl__SavedPlayer *));
    for (size_t i = 0; i < saved->n_players; i++) {
        saved->players[i] = tl_pool_message(pool, &tl__saved_player__descriptor);
        TL_GIVE(*saved->players[i], id, room->players.members[i].id);
        saved->players[i]->name = room->players.members[i].name;
    }
    tl_model_save(room->model, pool, saved);
    return saved;
}

static bool check_heading(const Tl__SavedRoom *saved, tl_error *error)
{
    if (saved->version != SAVE_VERSION) {
        tl_fail(error, "this program reads saves of version %d, not %u", SAVE_VERSION, saved->version);
        return tl_fail_within(error, "version");
    }
    if ((double)saved->tick > TL_MAX_WHOLE) {
        tl_fail(error, "it is out of range");
        return tl_fail_within(error, "tick");
    }
    return saved->scene || tl_fail(error, "the save has no scene");
}

static bool restore_player(tl_players *players, const Tl__SavedPlayer *saved, tl_error *error)
{
    if (saved->id <= (players->count ? players->members[players->count - 1].id : 0))
        return tl_fail(error, "the players' ids must rise from 1");
    return tl_players_admit(players, saved->id, saved->name, error);
}

static bool restore_players(tl_players *players, const Tl__SavedRoom *saved, tl_error *error)
{
    for (size_t i = 0; i < saved->n_players; i++)
        if (!restore_player(players, saved->players[i], error))
            return tl_fail_within(error, "players[%zu]", i);
    for (size_t i = 0; i < saved->n_bodies; i++) {
        uint32_t holder = saved->bodies[i]->holder;
        if (holder && !tl_players_find(players, holder)) {
            tl_fail(error, "there is no player %u", holder);
            return tl_fail_within(error, "bodies[%zu].holder", i);
        }
    }
    return true;
}

tl_room *tl_room_restore(const Tl__SavedRoom *saved, const tl_room_options *options, bool *exact, tl_error *error)
{
    if (!check_heading(saved, error))
        return NULL;
    tl_room *room = tl_room_create(saved->scene, options, error);
    if (!room) {
        tl_fail_within(error, "scene");
        return NULL;
    }
    tl_model *original = room->model;
    room->model = tl_model_restore(original, saved, exact, error);
    tl_model_destroy(original);
    if (!room->model || !restore_players(&room->players, saved, error)) {
        tl_room_destroy(room);
        return NULL;
    }
    room->tick = saved->tick;
    tl_timeline_seek(&room->timeline, room->tick);
    return room;
}
