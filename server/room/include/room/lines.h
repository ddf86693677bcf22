/* A room's state lines. */
#ifndef TL_ROOM_LINES_H
#define TL_ROOM_LINES_H

#include <stdio.h>

#include "proto/memory.h"
#include "room/room.h"

/* The line in the making. A zeroed one is empty. */
typedef struct tl_state_line {
    tl_pool pool;
    Tl__Event **events;
    size_t event_count, event_capacity;
} tl_state_line;

/* Keeps the last step's events for the line. Call it after every step. */
void tl_state_line_gather(tl_state_line *line, const tl_room *room);

/* The room's present state, with the events gathered. Valid until the line is cleared or the room steps. */
const Tl__State *tl_state_line_finish(tl_state_line *line, const tl_room *room);

/* Prints that state as a line of JSON, without ever holding all of it. */
void tl_state_line_print(tl_state_line *line, const tl_room *room, FILE *out);

/* Frees what the line holds, and leaves it empty. */
void tl_state_line_clear(tl_state_line *line);

#endif
