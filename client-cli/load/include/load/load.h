/* The load tester: many clients of one server, from one thread, and what they measure. */
#ifndef TL_LOAD_LOAD_H
#define TL_LOAD_LOAD_H

#include "load.pb-c.h"
#include "proto/error.h"
#include "proto/memory.h"
#include "thrustline/client.h"
#include "trust/keys.h"

enum { TL_MAX_LOAD_CLIENTS = 10000 };

/* What befalls each datagram, in each direction. Zero is a perfect network. */
typedef struct tl_impairment {
    double loss;   /* A share. */
    double delay;  /* s */
    double jitter; /* s. The most that is added to the delay, at random. */
} tl_impairment;

typedef struct tl_load_options {
    const char *address; /* HOST:PORT */
    uint32_t clients;
    double seconds; /* To measure for, once all have joined. */
    double ramp;    /* s, over which they dial. Negative for a pace of the tester's choosing. */
    double churn;   /* How many leave in a second. A newcomer replaces each. */
    double decode;  /* The share of the clients that decode. */
    uint64_t seed;
    double radius, budget; /* Of each client's interest, or 0. */
    bool plain;
    double input_rate;  /* Datagrams a second from a thin client. */
    double action_rate; /* How often in a second a client changes its controls. */
    tl_impairment impairment;
    const char *script; /* A Lua file that gives the clients' behavior, or NULL. */
    bool share_world;   /* Scripted clients may be thin, and see through a roommate that decodes. */

    const tl_key *key;        /* Signs a token for each client. NULL for none. */
    tl_client_options caller; /* Only its token, name, room, seat and role count. */
    uint32_t rooms; /* How many to create, if there are as many clients. With 0, they join one that is there. */
    tl_client_room_options room; /* Only its scene and parameters count. */

    /* Any may be NULL. */
    void (*still_scouting)(void); /* Called once, if the world is slow to arrive. */
    void (*progress)(const Tl__LoadSample *sample);
    bool (*interrupted)(void);
} tl_load_options;

/* Returns the report, in `pool`, or NULL if no client could be started. If the run failed, with a report or without,
 * `error` has a message; otherwise that is empty. */
Tl__LoadReport *tl_load_run(const tl_load_options *options, tl_pool *pool, tl_error *error);

#endif
