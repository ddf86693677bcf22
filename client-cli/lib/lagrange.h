/* The answers about mechanisms, landscapes and potentials. They are kept in the queue's pool. */
#ifndef TL_CLIENT_LAGRANGE_H
#define TL_CLIENT_LAGRANGE_H

#include "events.h"
#include "query.pb-c.h"

const tl_client_mechanism *tl_keep_mechanism(const Tl__MechanismState *state, tl_event_queue *events);
const tl_client_ride *tl_keep_ride(const Tl__RideState *state, tl_event_queue *events);
void tl_keep_mechanisms(tl_client_answer *answer, const Tl__FoundMechanisms *found, tl_event_queue *events);
void tl_keep_field(tl_client_answer *answer, const Tl__Field *message, uint64_t tick, tl_event_queue *events);

#endif
