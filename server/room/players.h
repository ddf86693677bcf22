/* Who is in a room, and what each may do. */
#ifndef TL_ROOM_PLAYERS_H
#define TL_ROOM_PLAYERS_H

#include "model/model.h"
#include "room/room.h"

typedef struct tl_player {
    tl_player_id id;
    char name[TL_MAX_NAME_BYTES + 1];
} tl_player;

/* A zeroed one is empty. */
typedef struct tl_players {
    tl_player *members; /* By rising id. */
    size_t count, capacity;
} tl_players;

void tl_players_free(tl_players *players);

/* NULL if no such player has joined. */
tl_player *tl_players_find(const tl_players *players, tl_player_id id);

/* The id must be new. */
bool tl_players_admit(tl_players *players, tl_player_id id, const char *name, tl_error *error);

/* Carries out any command of a player or of the scene itself. A refused one changes nothing. */
bool tl_players_obey(tl_players *players, tl_model *model, const tl_room_input *input, tl_error *error);

uint64_t tl_players_hash(const tl_players *players, uint64_t seed);

#endif
