/* What a lobby holds now, and what it has counted since it began. */
#ifndef TL_LOBBY_FIGURES_H
#define TL_LOBBY_FIGURES_H

#include "lobby/lobby.h"
#include "net/tally.h"

enum { TL_TICK_BUCKETS_AN_OCTAVE = 8, TL_TICK_TIME_BUCKETS = TL_TICK_BUCKETS_AN_OCTAVE * 24 };

/* Above any Ending's cause, with room for more. */
enum { TL_ENDING_CAUSE_LIMIT = 8 };

/* Of the rooms that follow the clock. Zero is the start. */
typedef struct tl_tick_record {
    uint64_t ticks, late, dropped;
    double seconds;
    uint64_t times[TL_TICK_TIME_BUCKETS]; /* As in a Status. */
} tl_tick_record;

typedef struct tl_lobby_counts {
    tl_tally tally;
    uint64_t endings[TL_ENDING_CAUSE_LIMIT];
    uint64_t refused_requests;
} tl_lobby_counts;

typedef struct tl_lobby_figures {
    const tl_tick_record *ticks; /* These two are the lobby's own, and go on counting. */
    const tl_lobby_counts *counts;
    size_t strangers, players, max_players;
    size_t rooms, max_rooms; /* Those of batches too. */
    bool is_full;            /* It takes no more players or, if it has no main room, no more rooms. */
    bool is_occupied;        /* It has a room beside the main one, or somebody in that. */
    bool is_draining;
} tl_lobby_figures;

tl_lobby_figures tl_lobby_measure(const tl_lobby *lobby);

/* The rooms that have not ended, in no order, and then NULL. One that is still loading has no scene. */
const Tl__RoomState *tl_lobby_room_at(const tl_lobby *lobby, size_t index);

#endif
