/* A room that steps when its players ask it to. */
#ifndef TL_CLIENT_LOCKSTEP_H
#define TL_CLIENT_LOCKSTEP_H

#include "thrustline/client.h"
#include "wire/link.h"

/* Zero is a room that follows the clock. */
typedef struct tl_lockstep {
    bool is_on;
    Tl__Step step; /* Its number is 0 unless it is under way. */
    bool is_unsent;
    Tl__ExactState **parts; /* Of a state whose last has yet to come. */
    size_t part_count, part_capacity;
} tl_lockstep;

void tl_lockstep_free(tl_lockstep *lockstep);

/* Takes over the message. */
void tl_lockstep_receive(tl_client *client, Tl__ExactState *part);

/* Ends the step under way in a refusal. */
void tl_lockstep_abandon(tl_client *client, const char *reason);

#endif
