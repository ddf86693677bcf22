/* One client of the test: it joins, flies its craft, and times what comes back. */
#ifndef TL_LOAD_BOT_H
#define TL_LOAD_BOT_H

#include "figures.h"

/* What the bots of a run share. */
typedef struct tl_arena {
    const tl_load_options *options;
    char name[16]; /* Begins the players' names, so that two testers do not replace each other's. */
    struct tl_script *script;
    tl_scout scout;
    tl_venues venues;
    double join_patience; /* s */
    tl_tally tally;       /* Since the last sample. */
    tl_ledger ledger;
    tl_error failure; /* Has a message once the run cannot go on. */
    bool closing;     /* A bot that leaves is not replaced. */
} tl_arena;

enum { TL_AWAITED_ACTIONS = 64 };

/* What a bot drives, and what has become of its actions. */
typedef struct tl_pilot {
    const tl_craft *craft; /* In a scene without seats. NULL if it only watches. */
    bool flies;            /* It has a craft, or in a scene with seats, has had one. */
    bool introduced;       /* The script has heard of this join. */
    tl_pattern pattern;
    double next_action;
    uint64_t took_craft_after; /* The last action for another craft. */

    uint64_t last_sent, last_answered;  /* Numbers of actions, which have no gaps. */
    double sent_at[TL_AWAITED_ACTIONS]; /* Of those in between, by their number. */

    /* In a scene with seats: */
    uint64_t bodies;        /* A digest of the ids of its own. */
    uint64_t changed_after; /* The last action before those changed. */
    uint64_t doubts;        /* Refusals that a change yet to be heard of would explain, */
    double doubted_at;      /* since then. */
    tl_error doubt;         /* The first of them. */
} tl_pilot;

typedef struct tl_bot {
    tl_remote remote; /* First, so that an event's user is the bot too. */
    uint32_t index;
    tl_udp *udp;
    tl_address address;
    tl_venue *venue;
    uint32_t generation; /* The venue's, when it dialed. */
    bool in_step;        /* It has the world that the venue knows. */
    bool decodes;
    bool checks;   /* It decodes, and compares its mirror with the others'. */
    bool admitted; /* It has been welcomed, in this stay or an earlier one. */
    bool joined;   /* It has had the world, in this stay. */
    bool ended;    /* It has failed, or left for good. */
    double dialed_at;
    double next_turn; /* To dial, or to send an input. */
    double next_check;
    double settled_at; /* Until then, what its mirror lacks is put down to its joining. */
    tl_dice timing;
    const tl_craft *focus; /* The one whose starting place it asked to see, or NULL for the origin. */
    uint64_t counted_undecodable, checked_tick;
    tl_pilot pilot;
} tl_bot;

/* It will dial `address` through `udp`, at `when`. */
void tl_bot_start(tl_bot *bot, const tl_arena *arena, uint32_t index, tl_udp *udp, tl_address address, double when);

/* Takes an unsealed event. */
void tl_bot_handle(tl_bot *bot, tl_arena *arena, const tl_udp_event *event, double now);

/* Call it once `next_turn` has come. */
void tl_bot_take_turn(tl_bot *bot, tl_arena *arena, double now);

/* Says goodbye. Unless the arena is closing, the bot then comes back as a new player. */
void tl_bot_leave(tl_bot *bot, const tl_arena *arena, double now);

/* At the end of a run, counts what is overdue. Returns whether the bot has stayed. */
bool tl_bot_settle(tl_bot *bot, tl_arena *arena, double now);

/* pilot.c */

/* Forgets the actions of an earlier stay or epoch. `last_action` is the number of the last of them. */
void tl_pilot_start_over(tl_bot *bot, uint64_t last_action);

/* The body that it drives. NULL if it has none at present. */
const tl_craft *tl_pilot_craft(const tl_bot *bot);

/* The world has arrived. */
void tl_pilot_join(tl_bot *bot, tl_arena *arena, double now);

/* Changes the controls, if that is due. */
void tl_pilot_act(tl_bot *bot, tl_arena *arena, double now);

/* Takes any event but the last. */
void tl_pilot_hear(tl_bot *bot, tl_arena *arena, const tl_client_event *news, double now);

/* Counts the actions that have waited too long for a receipt. */
void tl_pilot_settle(const tl_bot *bot, tl_arena *arena, double now);

/* checks.c, for a bot that decodes */

void tl_check_mirror(tl_bot *bot, tl_arena *arena, double now);
void tl_check_decoding(tl_bot *bot, tl_arena *arena);

#endif
