/* One client's queries, from their arrival to their replies. */
#ifndef TL_NET_QUESTIONS_H
#define TL_NET_QUESTIONS_H

#include "room/views.h"
#include "stash.h"

enum { TL_MAX_ANSWERS_A_TICK = 64 };

/* Zero is the start. */
typedef struct tl_questions {
    tl_stash waiting;
    uint64_t tick;
    size_t answered;   /* In that tick. */
    bool is_unmetered; /* In lockstep, where the next tick may wait for the answers. */
} tl_questions;

/* False if the client has overrun its window. */
bool tl_questions_add(tl_questions *questions, const Tl__Question *question);

/* Replies to the oldest question. False if there is none, or if it has to wait. */
bool tl_questions_answer(tl_questions *questions, tl_room *room, const tl_player *asker, const tl_link *link);

#endif
