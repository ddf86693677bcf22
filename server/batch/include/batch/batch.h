/* Many rooms of one scene that step together, with numbers in and numbers out. It is one more driver of rooms: each
 * number becomes a command of the room's one player. */
#ifndef TL_BATCH_BATCH_H
#define TL_BATCH_BATCH_H

#include "batch.pb-c.h"
#include "room/source.h"

typedef struct tl_room_batch tl_room_batch;

/* The source must outlive the batch. NULL on failure. */
tl_room_batch *tl_room_batch_open(const tl_room_source *source, const Tl__OpenBatch *order, tl_error *error);
void tl_room_batch_close(tl_room_batch *batch);

/* A step that is refused for its form or its actions changes nothing. A room whose reset fails ends as failed. */
bool tl_room_batch_step(tl_room_batch *batch, const Tl__StepBatch *step, tl_error *error);

/* These last until the next call. */
Tl__BatchLayout *tl_room_batch_layout(tl_room_batch *batch);
Tl__BatchState tl_room_batch_state(tl_room_batch *batch);

#endif
