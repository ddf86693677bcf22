/* Mechanisms, for people or for a line of JSON. */
#ifndef TL_MECHANISMS_H
#define TL_MECHANISMS_H

#include <stdio.h>

#include "proto/memory.h"
#include "state.pb-c.h"
#include "thrustline/client.h"

/* The message lies in the pool, and borrows from the mechanism. */
Tl__MechanismState *tl_write_mechanism(const tl_client_mechanism *mechanism, tl_pool *pool);

/* A table with a row for each coordinate of the answer's mechanisms, or nothing if it has none. */
void tl_print_coordinates(const tl_client_answer *answer, FILE *out);

/* The answer to a query for mechanisms. */
void tl_print_mechanisms(const tl_client_event *event, bool json, FILE *out);

#endif
