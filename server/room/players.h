/* Who is in a room, and whose each body is. */
#ifndef TL_ROOM_PLAYERS_H
#define TL_ROOM_PLAYERS_H

#include "model/model.h"
#include "proto/map.h"
#include "proto/names.h"
#include "room/game.h"

/* A zeroed one is empty. */
typedef struct tl_players {
    tl_player **members; /* By rising id. */
    size_t count, capacity;
    tl_names ids_by_name;
    tl_map owners; /* By body. */
    size_t away_count, kicked_count;
} tl_players;

void tl_players_free(tl_players *players);

/* NULL if there is none. */
tl_player *tl_players_find(const tl_players *players, tl_player_id id);
tl_player *tl_players_named(const tl_players *players, const char *name);
tl_player *tl_players_owner(const tl_players *players, uint32_t body);

/* The id must be new. NULL if the name or the claims are refused. */
tl_player *tl_players_admit(tl_players *players, tl_player_id id, const Tl__Join *join, tl_error *error);

/* Its bodies become nobody's. */
void tl_players_remove(tl_players *players, tl_player *player);

void tl_players_set_away(tl_players *players, tl_player *player, bool away);

/* With NULL, nobody's. */
void tl_players_set_owner(tl_players *players, uint32_t body, tl_player *owner);

/* Without its properties. It borrows from the player. */
Tl__PlayerState *tl_player_state(const tl_player *player, tl_pool *pool);

uint64_t tl_players_hash(const tl_players *players, uint64_t seed);

#endif
