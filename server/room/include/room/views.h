/* A room as one player may know it. */
#ifndef TL_ROOM_VIEWS_H
#define TL_ROOM_VIEWS_H

#include "prediction.pb-c.h"
#include "room/game.h"
#include "wire.pb-c.h"

/* A bit for each visibility group that the player sees. Bit 0 is "default", and the scene's own follow. */
uint32_t tl_room_sight(const tl_room *room, const tl_player *viewer);

/* The number of its bit. */
uint32_t tl_room_body_group(const tl_room *room, uint32_t id);

/* Adds a body for its player to predict, as model/excerpt.h says. The state borrows from the room until its next step.
 */
bool tl_room_report_own(const tl_room *room, uint32_t id, size_t limit, tl_pool *pool, Tl__OwnState *state);

/* Whether the player may hear of that one of tl_room_events. */
bool tl_room_event_reaches(const tl_room *room, size_t index, const tl_player *viewer);

/* Whether the last step changed any player or property. */
bool tl_room_has_new_sheets(const tl_room *room);

/* The players and properties that the viewer may know: `all`, or what the last step changed. They lie in the pool, and
 * borrow from the room until its next step. */
Tl__Sheet **tl_room_sheets(const tl_room *room, const tl_player *viewer, bool all, tl_pool *pool, size_t *count);

/* As tl_room_query, of the world that the player sees. */
Tl__Answer *tl_room_query_as(tl_room *room, const tl_player *viewer, const Tl__Query *query, tl_pool *pool,
                             tl_error *error);

#endif
