/* Thrustline's client: a connection to a server, a mirror of its world, and the controls of the bodies in it.
 *
 *     tl_client *client = tl_client_open("127.0.0.1:7777", NULL);
 *     while (playing) {
 *         tl_client_event event;
 *         while (tl_client_poll(client, &event))
 *             handle(&event);
 *         ...read bodies, set throttles, draw...
 *     }
 *     tl_client_close(client);
 *
 * SI units. A vector is x, y, z and a rotation is x, y, z, w. The library starts no thread, and a client belongs to one
 * thread at a time. Pointers that it returns are its own, and last until the next tl_client_poll. Text that comes from
 * the server may hold any bytes. Running out of memory aborts.
 */
#ifndef THRUSTLINE_CLIENT_H
#define THRUSTLINE_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The connection */

typedef struct tl_client tl_client;

/* Zero is the default of every field. */
typedef struct tl_client_options {
    const char *name;       /* The player's. */
    double connect_timeout; /* s; 8 by default. */
    bool world_events;      /* Subscribes to TL_CLIENT_WORLD_EVENT. */
} tl_client_options;

/* Starts to connect to "HOST:PORT". `options` may be NULL. Never returns NULL: every failure arrives as
 * TL_CLIENT_FAILED. A HOST that is a name is looked up here, which can take time; a numeric one takes none. */
tl_client *tl_client_open(const char *address, const tl_client_options *options);

/* Starts an orderly exit, which ends within two seconds in TL_CLIENT_LEFT. By then the server has let go of this
 * player's bodies, if it could be reached. Inputs that have not acted yet are dropped. */
void tl_client_leave(tl_client *client);

/* Frees the client at once. Without tl_client_leave, the server gets a single datagram's notice. */
void tl_client_close(tl_client *client);

/* Names one call that controls a body. They rise from 1. */
typedef uint64_t tl_client_input;

typedef enum tl_client_event_kind {
    TL_CLIENT_SNAPSHOT,    /* The mirror has advanced to `tick`. The first comes when the whole world has arrived. */
    TL_CLIENT_APPLIED,     /* The server has applied `input`, in the step from `tick` or an earlier one. */
    TL_CLIENT_FINISHED,    /* `input` was applied, and had lasted its ticks by `tick`. Follows TL_CLIENT_APPLIED. */
    TL_CLIENT_REFUSED,     /* `input` changed nothing, and `text` says why. */
    TL_CLIENT_RELEASED,    /* The server heard nothing for a second, and let go. Throttles resume; forces have ended. */
    TL_CLIENT_WORLD_EVENT, /* `text` names its kind, such as "out_of_bounds". It befell bodies `a` and `b` at `tick`. */
    TL_CLIENT_EVENTS_LOST, /* This client fell behind, and missed some world events. */
    TL_CLIENT_LEFT,        /* The last event, after tl_client_leave. */
    TL_CLIENT_FAILED,      /* The last event otherwise. `text` names the address and the cause. */
} tl_client_event_kind;

typedef struct tl_client_event {
    tl_client_event_kind kind; /* Ignore a kind that you do not know. */
    uint64_t tick;
    tl_client_input input;
    const char *text;  /* No text here is ever NULL. */
    const char *a, *b; /* Bodies' names, or empty. */
} tl_client_event;

/* Sends and receives without blocking, and returns true with the next event. Call it until it returns false, several
 * times a second at least. The mirror changes only as it returns TL_CLIENT_SNAPSHOT, so each snapshot can be read.
 * A caller that falls a second behind skips to the newest. */
bool tl_client_poll(tl_client *client, tl_client_event *event);

/* For a program with no loop of its own: after tl_client_poll has returned false, sleeps until it is worth calling
 * again, a signal arrives or `seconds` have passed. */
void tl_client_wait(tl_client *client, double seconds);

/* The mirror. It is empty until the first snapshot. */

/* Ticks a second. */
double tl_client_rate(const tl_client *client);

/* The tick of the last snapshot. It only rises, unless the room starts over. */
uint64_t tl_client_tick(const tl_client *client);

/* False if the scene leaves velocities out of its snapshots. They then read as zero. */
bool tl_client_has_velocities(const tl_client *client);

typedef enum tl_client_motion { TL_CLIENT_DYNAMIC, TL_CLIENT_STATIC, TL_CLIENT_KINEMATIC } tl_client_motion;

typedef struct tl_client_body {
    uint32_t id;
    const char *name;
    tl_client_motion motion;
    uint32_t thruster_count;
    uint64_t tick;      /* When the state below was true: tl_client_tick, or earlier if the body lags. */
    double position[3]; /* Of the body's origin. */
    double rotation[4]; /* Never jumps between q and -q. */
    double velocity[3]; /* Of the center of mass. */
    double angular_velocity[3];
    bool asleep;
    bool frozen; /* It left the world's bounds. */
} tl_client_body;

/* Bodies count from 0, in the order of their ids, which is the scene's. The getters return false if there is none. */
size_t tl_client_body_count(const tl_client *client);
bool tl_client_body_at(const tl_client *client, size_t index, tl_client_body *body);
bool tl_client_body_by_id(const tl_client *client, uint32_t id, tl_client_body *body);
bool tl_client_body_by_name(const tl_client *client, const char *name, tl_client_body *body);

/* NULL if the body has no such thruster. They count from 0. */
const char *tl_client_thruster_name(const tl_client *client, uint32_t body_id, uint32_t thruster);

/* Controls, from the first snapshot on. Each takes hold of its body, which no other player can then drive.
 *
 * Each returns the number of its input, which later events carry: TL_CLIENT_APPLIED and then TL_CLIENT_FINISHED, or
 * TL_CLIENT_REFUSED. It returns 0, and sends nothing, for a fault that shows without asking the server;
 * tl_client_error then names it. Inputs made between two polls act in the same tick, if they fit a datagram. */

const char *tl_client_error(const tl_client *client);

typedef struct tl_client_throttle {
    const char *thruster;
    double value;
} tl_client_throttle;

/* Sets all of the throttles or none. After exactly `ticks` steps they return to the scene's values; with 0 they stay.
 * A later call for the same thrusters takes its place, and on a slow link the earlier may then get no events. */
tl_client_input tl_client_set_throttles(tl_client *client, const char *body, const tl_client_throttle *throttles,
                                        size_t count, uint32_t ticks);

typedef struct tl_client_push {
    double vector[3]; /* N for a force, N s for an impulse. */
    bool local;       /* The vector is in the body's frame, and turns with it; else in the world's. */
    bool has_point;   /* Without a point, the push acts at the center of mass. */
    bool local_point; /* The point is in the body's frame; else in the world's. */
    double point[3];
} tl_client_push;

/* Acts for exactly `ticks` steps, at least 1. Forces add up. */
tl_client_input tl_client_add_force(tl_client *client, const char *body, const tl_client_push *force, uint32_t ticks);
tl_client_input tl_client_apply_impulse(tl_client *client, const char *body, const tl_client_push *impulse);

/* Holds a body without acting on it. */
tl_client_input tl_client_take(tl_client *client, const char *body);

/* Lets go of all bodies: throttles return to the scene's values, and running forces end. */
tl_client_input tl_client_release(tl_client *client);

#ifdef __cplusplus
}
#endif

#endif
