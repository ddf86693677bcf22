/* One client of the test: it joins, flies its craft, and times what comes back. */
#ifndef TL_LOAD_BOT_H
#define TL_LOAD_BOT_H

#include "figures.h"

/* What the bots of a run share. */
typedef struct tl_arena {
    const tl_load_options *options;
    tl_scout scout;
    tl_roster roster;
    size_t spare_craft;   /* The first that was given to no bot. */
    double join_patience; /* s */
    tl_tally tally;       /* Since the last sample. */
    tl_ledger ledger;
    bool closing; /* A bot that leaves is not replaced. */
} tl_arena;

enum { TL_AWAITED_ACTIONS = 64 };

typedef struct tl_bot {
    tl_remote remote; /* First, so that an event's user is the bot too. */
    uint32_t index;
    tl_udp *udp;
    tl_address address;
    bool decodes;
    bool admitted; /* It has been welcomed, in this stay or an earlier one. */
    bool joined;   /* It has had the world, in this stay. */
    bool ended;    /* It has failed, or left for good. */
    double dialed_at;
    double next_turn; /* To dial, or to send an input. */
    double next_action, next_check;
    double settled_at; /* Until then, what its mirror lacks is put down to its joining. */
    tl_dice timing;

    const tl_craft *craft; /* NULL if it only watches. */
    const tl_craft *focus; /* The one whose starting place it asked to see, or NULL for the origin. */
    tl_pattern pattern;
    uint64_t took_craft_after; /* The last action for another craft. */

    uint64_t last_sent, last_answered;  /* Numbers of actions, which have no gaps. */
    double sent_at[TL_AWAITED_ACTIONS]; /* Of those in between, by their number. */
    uint64_t counted_undecodable, checked_tick;
} tl_bot;

/* It will dial `address` through `udp`, at `when`. */
void tl_bot_start(tl_bot *bot, const tl_arena *arena, uint32_t index, tl_udp *udp, tl_address address, double when);

void tl_bot_handle(tl_bot *bot, tl_arena *arena, const tl_udp_event *event, double now);

/* Call it once `next_turn` has come. */
void tl_bot_take_turn(tl_bot *bot, tl_arena *arena, double now);

/* Says goodbye. Unless the arena is closing, the bot then comes back as a new player. */
void tl_bot_leave(tl_bot *bot, const tl_arena *arena, double now);

/* At the end of a run, counts what is overdue. Returns whether the bot has stayed. */
bool tl_bot_settle(tl_bot *bot, tl_arena *arena, double now);

#endif
