/* Who is in a room, and who holds which body. */
#ifndef TL_ROOM_PLAYERS_H
#define TL_ROOM_PLAYERS_H

#include "model/model.h"
#include "room/room.h"

typedef struct tl_player {
    tl_player_id id;
    uint32_t first_held; /* A body, or 0. */
    char name[TL_MAX_NAME_BYTES + 1];
} tl_player;

typedef struct tl_hold {
    tl_player_id holder;
    uint32_t next_held; /* The holder's next body, or 0. */
    uint64_t thrusters; /* A bit for each whose throttle the holder has set. */
} tl_hold;

typedef struct tl_players {
    tl_player *members; /* By rising id. */
    size_t count, capacity;
    tl_hold *holds; /* By body. */
} tl_players;

void tl_players_init(tl_players *players, const tl_model *model);
void tl_players_free(tl_players *players);

/* Carries out any command of a player or of the scene itself. A refused one changes nothing. */
bool tl_players_obey(tl_players *players, tl_model *model, const tl_room_input *input, tl_error *error);

uint64_t tl_players_hash(const tl_players *players, uint64_t seed);

#endif
