/* What a batch's numbers mean. */
#ifndef TL_BATCH_LAYOUT_H
#define TL_BATCH_LAYOUT_H

#include "batch.pb-c.h"
#include "room/game.h"

enum { TL_AGENT = 1 }; /* Its id in every room. */
enum { TL_MAX_CONTROLS = 256 };

typedef struct tl_layout {
    tl_pool pool;
    Tl__BatchLayout message;
    size_t *coordinate_counts; /* For each of the scene's mechanisms. */
    size_t mechanism_count;
    char **bodies, **properties;
    size_t body_count, property_count;
} tl_layout;

/* Works it out from a room that its agent has just joined. It borrows from the order, and must be freed even if this
 * fails. */
bool tl_layout_build(tl_layout *layout, const tl_room *room, const Tl__OpenBatch *order, tl_error *error);

/* A command, with what it points to. */
typedef struct tl_control_command {
    Tl__Command command;
    union {
        Tl__Throttle throttle;
        Tl__Push push;
        Tl__Send send;
    };
    double vector[3];
} tl_control_command;

/* False if that value of the control calls for no command. */
bool tl_control_command_make(tl_control_command *made, const Tl__Control *control, double value, uint32_t ticks);

/* Fills one number for each column. */
void tl_layout_observe(const tl_layout *layout, const tl_room *room, double *row);

#endif
