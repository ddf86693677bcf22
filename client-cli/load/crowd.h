/* All the bots of a run, on a few sockets. */
#ifndef TL_LOAD_CROWD_H
#define TL_LOAD_CROWD_H

#include "bot.h"
#include "relay.h"

typedef struct tl_squad {
    tl_udp *udp;
    tl_relay *relay; /* NULL on a perfect network. */
    tl_bot *bots;
    uint32_t bot_count;
} tl_squad;

typedef struct tl_crowd {
    tl_bot *bots;
    uint32_t bot_count;
    tl_squad *squads;
    uint32_t squad_count;
    tl_dice churn;
    double pumped_at;

    /* As of the last pump: */
    uint32_t playing;
    uint32_t joining; /* Those that have neither the world nor given up. */
    uint32_t ended;
} tl_crowd;

/* The bots will dial one after the other, over `ramp` seconds. Call tl_crowd_close whatever it returns. */
bool tl_crowd_open(tl_crowd *crowd, tl_arena *arena, tl_address server, double ramp, tl_error *error);
void tl_crowd_close(tl_crowd *crowd);

/* Reads what has arrived, and gives each bot whose turn has come its turn. */
void tl_crowd_pump(tl_crowd *crowd, tl_arena *arena);

/* Makes one leave, at random, for a newcomer to take its place. */
void tl_crowd_replace_one(tl_crowd *crowd, tl_arena *arena, double now);

/* Adds what has passed since the last call. */
void tl_crowd_count_traffic(tl_crowd *crowd, tl_udp_traffic *sum);

#endif
