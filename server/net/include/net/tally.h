/* How often clients have been told no, and why. */
#ifndef TL_NET_TALLY_H
#define TL_NET_TALLY_H

#include <stdint.h>

#include "proto/error.h"
#include "wire.pb-c.h"

/* Above any Dismissal's cause, with room for more. */
enum { TL_DISMISSAL_CAUSE_LIMIT = 24 };

typedef struct tl_tally {
    uint64_t turned_away[TL_DISMISSAL_CAUSE_LIMIT]; /* Connections that did not get in. */
    uint64_t dismissed[TL_DISMISSAL_CAUSE_LIMIT];   /* Those that had. */
    uint64_t refused[TL_FAULT_COUNT];               /* Commands. */
    bool has_any;
} tl_tally;

void tl_tally_dismissal(tl_tally *tally, Tl__Dismissal__Cause cause, bool was_in);
void tl_tally_refusal(tl_tally *tally, tl_fault fault);

/* Adds one to the other, and leaves it at zero. */
void tl_tally_move(tl_tally *from, tl_tally *to);

#endif
