/* How the server has kept up, as a Status tells it. */
#ifndef TL_LOBBY_STATUS_H
#define TL_LOBBY_STATUS_H

#include <stdbool.h>

#include "lobby/figures.h"

/* A tick takes from its start until its snapshots have been sent. It is late if the next was due by then. */
void tl_tick_record_add(tl_tick_record *record, double seconds, bool late);

/* Without the players, the rooms and the memory. It borrows from the record. */
Tl__Status tl_tick_record_status(const tl_tick_record *record);

#endif
