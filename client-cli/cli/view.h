/* The bodies that a command shows, at one tick. */
#ifndef TL_VIEW_H
#define TL_VIEW_H

#include <stdio.h>

#include "thrustline/client.h"

/* A zeroed view is empty. */
typedef struct tl_view {
    uint64_t tick;
    double time;
    bool has_velocities;
    tl_client_body *bodies;
    size_t count, capacity;
    bool paused;
    const tl_client *client; /* For the players and properties. NULL if there are none. */
} tl_view;

/* Reads the named bodies from the mirror, or all of them if there are no names. A name that is not there is skipped.
 * The view lasts until the client's next poll. */
void tl_view_read(tl_view *view, const tl_client *client, char *const *names, size_t name_count);

/* Prints one state line. */
void tl_view_print_json(const tl_view *view, FILE *out);

void tl_view_free(tl_view *view);

#endif
