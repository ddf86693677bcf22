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
 *
 * Bodies, settings and shapes are given as text: YAML or JSON, with the keys of a scene file. So is the data of a
 * message, a property or a result, which comes back as one printable line of JSON.
 *
 * NULL in place of a client, or of a pointer that a call needs, makes the call return false, 0, NULL or nothing.
 *
 * A program keeps working with later releases of the same soname. Start each struct from zeros: new fields will take
 * the place of `reserved`, with zero as their default. A struct that only the library makes, and that never comes in an
 * array, may grow at its end. The others never change. Enums gain values at their ends, so allow for one that you do
 * not know.
 */
#ifndef THRUSTLINE_CLIENT_H
#define THRUSTLINE_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of the library that is running, such as "1.0.0". */
const char *tl_client_version(void);

/* The connection */

typedef struct tl_client tl_client;

/* What a client wants of the world. All zeros is the whole of it, as fast as it changes. */
typedef struct tl_client_interest {
    double radius;    /* m, up to 1e9. The mirror has the bodies this near the focus, and some beyond. 0 for all. */
    double center[3]; /* The focus. Within a budget, what is near it comes first. */
    bool follow;      /* The focus is the bodies that the player holds, and stays where it last held one. */
    double budget;    /* Bytes a second, from 2,000 to 1e9, or 0. The scene may set a lower one. */
    uint64_t reserved[2];
} tl_client_interest;

/* Each may do all that those before it may. */
typedef enum tl_client_role {
    TL_CLIENT_GRANTED_ROLE, /* Among the options: the token's, or an operator's if the server has no key. */
    TL_CLIENT_SPECTATOR,
    TL_CLIENT_PLAYER,
    TL_CLIENT_OPERATOR,
} tl_client_role;

/* Zero is the default of every field. */
typedef struct tl_client_options {
    const char *name;       /* The player's. It replaces an older connection of that name. */
    double connect_timeout; /* s; 8 by default. */
    bool world_events;      /* Subscribes to TL_CLIENT_WORLD_EVENT. */
    bool plain;             /* Asks for the plain encoding, which is larger but quicker to decode. */
    tl_client_interest interest;
    const char *token;   /* For a server with a key. Its name and seat take the place of those given here. */
    const char *room;    /* By default the token's, or else "main". */
    const char *seat;    /* By default the one with the fewest players. */
    tl_client_role role; /* No more than the token grants. */
    bool visitor;        /* Takes no seat, replaces nobody, and is unknown to the rules and the players. */
    bool lobby;          /* Enters no room, and only makes requests about rooms. */
    uint32_t twin;       /* For load tests: above 0, it is another player, with "#" and this number after its name. */
    bool interpolate;    /* Keeps the recent past of each moving body, for tl_client_draw_body. */
    bool predict;        /* Runs the player's own bodies ahead of the server, with the server's physics. */
    bool look_up;        /* Lets tl_client_open look a host name up, which blocks. */
    uint64_t reserved[8];
} tl_client_options;

/* Starts to connect to "HOST:PORT". `options` may be NULL. Never returns NULL: every failure arrives as
 * TL_CLIENT_FAILED. HOST is numeric or "localhost", unless `look_up` is set. A game that sets it can open the client
 * on another thread, and then hand it over. */
tl_client *tl_client_open(const char *address, const tl_client_options *options);

/* Starts an orderly exit, which ends within two seconds in TL_CLIENT_LEFT. By then the player has given up its
 * seat and its bodies, if the server could be reached. Inputs that have not acted yet are dropped. */
void tl_client_leave(tl_client *client);

/* Frees the client at once. Without tl_client_leave, the server gets a single datagram's notice, and the seat of
 * a player with a name waits for it as long as the scene's `grace`. */
void tl_client_close(tl_client *client);

/* Names one call that asks something of the server: a command, a query, a fetch or a request. They rise from 1. */
typedef uint64_t tl_client_input;

typedef enum tl_client_event_kind {
    TL_CLIENT_SNAPSHOT,    /* The mirror has advanced to `tick`. The first comes when the whole world has arrived. */
    TL_CLIENT_APPLIED,     /* The server has applied `input`, in the step from `tick` or an earlier one. */
    TL_CLIENT_FINISHED,    /* `input` was applied, and had lasted its ticks by `tick`. Follows TL_CLIENT_APPLIED. */
    TL_CLIENT_REFUSED,     /* `input`, or with 0 an interest, changed nothing, and `text` says why. */
    TL_CLIENT_RELEASED,    /* The server heard nothing for a second, and let go. Throttles resume; forces have ended. */
    TL_CLIENT_WORLD_EVENT, /* `text` names its kind, such as "contact_begin". It befell bodies `a` and `b` at `tick`. */
    TL_CLIENT_EVENTS_LOST, /* This client fell behind, and missed `count` world events here. */
    TL_CLIENT_LEFT,        /* The last event, after tl_client_leave or when the room has ended in good order. */
    TL_CLIENT_FAILED,      /* The last event otherwise. `text` names the address and the cause. */
    TL_CLIENT_ANSWER,      /* The query `input` saw the world at `tick`, and found `answer`. */
    TL_CLIENT_GEOMETRY,    /* The fetch `input` has brought `geometry`. */
    TL_CLIENT_MESSAGE, /* The rules or an operator told `name` and `data` at `tick`. It waits for the first snapshot. */
    TL_CLIENT_PROPERTY, /* `name` is now `data`, or "null" if removed: of body `a_id`, `player_id`, or else the room. */
    TL_CLIENT_PLAYER_CHANGED, /* `player_id` has come or gone, is away or back, or has another seat or bodies. */
    TL_CLIENT_PAUSED,
    TL_CLIENT_RESUMED,
    TL_CLIENT_RESET, /* The room starts over. The mirror is empty until its next snapshot, and commands have ended. */
    TL_CLIENT_ADMITTED, /* To the lobby. Requests may now be made. */
    TL_CLIENT_RESPONSE, /* The request `input` was carried out, and has brought `response`. */
    TL_CLIENT_STEPPED,  /* The step `input` is done, and the mirror shows the world at `tick`. */
    TL_CLIENT_BATCH,    /* The call `input` has left the rooms as `batch` says. */
    TL_CLIENT_STATUS,   /* The call `input` has brought `status`. */
} tl_client_event_kind;

/* Why the server ended a connection. */
typedef enum tl_client_cause {
    TL_CLIENT_NO_CAUSE, /* It did not, or `text` alone tells. */
    TL_CLIENT_TOO_OLD,
    TL_CLIENT_TOO_NEW,
    TL_CLIENT_FULL,
    TL_CLIENT_SHUTDOWN,
    TL_CLIENT_NO_TOKEN,
    TL_CLIENT_BAD_TOKEN,
    TL_CLIENT_EXPIRED_TOKEN,
    TL_CLIENT_NOT_ALLOWED, /* The token is for another room, or a lesser role. */
    TL_CLIENT_NO_SUCH_ROOM,
    TL_CLIENT_ROOM_ENDED,
    TL_CLIENT_REPLACED, /* The same player has connected again. */
    TL_CLIENT_KICKED,
} tl_client_cause;

typedef struct tl_client_ending {
    const char *cause; /* "finished", "closed" or "empty"; or "failed", if the rules met an error or a limit. */
    uint64_t tick;
    const char *result; /* JSON. "null" if there is none. */
    const char *reason; /* For a person, or empty. */
} tl_client_ending;

typedef struct tl_client_event {
    tl_client_event_kind kind; /* Ignore a kind that you do not know. */
    uint64_t tick;
    tl_client_input input;
    const char *text;    /* No text here is ever NULL. */
    const char *a, *b;   /* Bodies' names, or empty. */
    uint32_t a_id, b_id; /* Their ids, or 0. */
    const char *joint;   /* The one that broke. */
    double impulse;      /* N s, of a contact's beginning. */
    const char *reason; /* Why a command of the timeline was refused or a player kicked, or a line of the rules' log. */
    const char *key;    /* The one at fault in a refusal, such as "spawn.body.mass", or empty. */
    uint32_t first_id;  /* An applied spawn made `count` bodies, whose ids rise from this. */
    uint64_t count;
    const struct tl_client_answer *answer; /* These two are NULL in other events. */
    const struct tl_client_geometry *geometry;
    const char *mechanism;          /* The one that met a singularity. */
    const char *name, *data;        /* Of a message or a property. Some answers have `data` too. */
    const char *player;             /* The name of the one that it is about, or empty. */
    uint32_t player_id;             /* 0 in a world event. */
    tl_client_cause cause;          /* Of the last event. */
    const tl_client_ending *ending; /* With TL_CLIENT_ROOM_ENDED, and else NULL. */
    const struct tl_client_response *response;
    const struct tl_client_batch *batch;
    const struct tl_client_status *status;
    uint64_t reserved[8];
} tl_client_event;

/* Sends and receives without blocking, and returns true with the next event. Call it until it returns false, several
 * times a second at least. The bodies change only as it returns TL_CLIENT_SNAPSHOT, so each snapshot can be read.
 * A caller that falls a second behind skips to the newest. */
bool tl_client_poll(tl_client *client, tl_client_event *event);

/* For a program with no loop of its own: after tl_client_poll has returned false, sleeps until it is worth calling
 * again, a signal arrives or `seconds` have passed. */
void tl_client_wait(tl_client *client, double seconds);

/* For a program that sleeps in a loop of its own: after tl_client_poll has returned false, call it again when this
 * socket is readable or that many seconds have passed. The socket stays the same, and is -1 if none could be opened. */
int64_t tl_client_socket(const tl_client *client);
double tl_client_timeout(const tl_client *client);

/* The mirror. It is empty until the first snapshot. */

/* From the first snapshot on. It takes effect within a round trip and a few snapshots. False, with tl_client_error, if
 * a value is out of range. */
bool tl_client_set_interest(tl_client *client, const tl_client_interest *interest);

/* Ticks a second. */
double tl_client_rate(const tl_client *client);

/* The scene's snapshots a second, and the seconds that a query can look back. */
double tl_client_snapshot_rate(const tl_client *client);
double tl_client_history(const tl_client *client);

/* The tick of the last snapshot. It only rises, unless the room starts over. */
uint64_t tl_client_tick(const tl_client *client);

/* The seconds that the world had run by that tick. In a pause, ticks go on and this stands still. */
double tl_client_time(const tl_client *client);
bool tl_client_paused(const tl_client *client);

/* False if the scene leaves velocities out of its snapshots. They then read as zero. */
bool tl_client_has_velocities(const tl_client *client);

typedef enum tl_client_motion { TL_CLIENT_DYNAMIC, TL_CLIENT_STATIC, TL_CLIENT_KINEMATIC } tl_client_motion;

typedef struct tl_client_body {
    uint32_t id;
    const char *name;
    tl_client_motion motion;
    uint32_t thruster_count, shape_count;
    uint64_t tick;      /* When the state below was true: tl_client_tick, or earlier if the body lags. */
    double position[3]; /* Of the body's origin. */
    double rotation[4]; /* Never jumps between q and -q. */
    double velocity[3]; /* Of the center of mass. */
    double angular_velocity[3];
    bool asleep;
    bool frozen; /* It left the world's bounds. */
    uint64_t reserved[4];
} tl_client_body;

/* Bodies count from 0, in the order of their ids, which is the scene's and then that of spawning. The getters return
 * false if there is none. */
size_t tl_client_body_count(const tl_client *client);
bool tl_client_body_at(const tl_client *client, size_t index, tl_client_body *body);
bool tl_client_body_by_id(const tl_client *client, uint32_t id, tl_client_body *body);
bool tl_client_body_by_name(const tl_client *client, const char *name, tl_client_body *body);

/* Reads the first `capacity` bodies in one call, for bindings in which a call is dear. Returns how many it read. */
size_t tl_client_bodies(const tl_client *client, tl_client_body *bodies, size_t capacity);

/* NULL if the body has no such thruster. They count from 0. */
const char *tl_client_thruster_name(const tl_client *client, uint32_t body_id, uint32_t thruster);

/* All that the server tells of a body but its state, such as its mass and its thrusters' places and forces: JSON with
 * the keys of a scene file. NULL if there is no such body. */
const char *tl_client_describe_body(tl_client *client, uint32_t id);

typedef enum tl_client_shape_kind {
    TL_CLIENT_UNKNOWN_SHAPE, /* Of a newer server. */
    TL_CLIENT_BOX,
    TL_CLIENT_SPHERE,
    TL_CLIENT_CAPSULE,
    TL_CLIENT_HULL,
    TL_CLIENT_MESH,
    TL_CLIENT_HEIGHTFIELD,
} tl_client_shape_kind;

typedef struct tl_client_shape {
    tl_client_shape_kind kind;
    double position[3], rotation[4]; /* In the body's frame. */
    bool sensor;
    double size[3];          /* A box's full edge lengths. */
    double radius;           /* Of a sphere or a capsule. */
    double length;           /* Between the centers of a capsule's caps, along y. */
    uint64_t geometry;       /* The hash of a hull, mesh or heightfield. The same geometry has it in every room. */
    uint64_t geometry_bytes; /* What fetching it would cost. */
    uint64_t reserved[4];
} tl_client_shape;

/* False if the body has no such shape. They count from 0. */
bool tl_client_body_shape(const tl_client *client, uint32_t body_id, uint32_t index, tl_client_shape *shape);

/* Drawing. The mirror jumps from snapshot to snapshot, and is half a round trip old. With the options `interpolate` and
 * `predict`, these calls give smooth motion, and controls that act at once. Neither applies in a lockstep room. */

/* Fixes the moment that the calls below tell of. Call it once a frame, after the controls and the polls. */
void tl_client_begin_frame(tl_client *client);

typedef enum tl_client_source {
    TL_CLIENT_NO_BODY,
    TL_CLIENT_MIRRORED,     /* As the last snapshot has it, since neither option applies. */
    TL_CLIENT_INTERPOLATED, /* Between two snapshots, at tl_client_view_tick, or earlier if the body lags. */
    TL_CLIENT_PREDICTED,    /* Where the inputs so far will have taken it. Corrections fade in over about 0.1 s. */
} tl_client_source;

/* Reads a body as it should be drawn in this frame, and says where that comes from. Its `tick` is rounded down. */
tl_client_source tl_client_draw_body(const tl_client *client, uint32_t id, tl_client_body *body);

/* The prediction itself, without smoothing: the body at its `tick`, from which an input made at this frame's moment
 * acts. False unless the body is predicted. Those are the first 8 that the player owns or holds, with what is joined to
 * them, but for any in a mechanism or on a landscape. */
bool tl_client_predicted_body(const tl_client *client, uint32_t id, tl_client_body *body);

/* The tick at which this frame shows the interpolated bodies, and else tl_client_tick. It only rises, unless the room
 * starts over. Commands carry it, so that a query with `seen_by` finds the world as it was drawn. */
double tl_client_view_tick(const tl_client *client);

/* An estimate of the server's clock at this frame's moment, as a tick and as the seconds that the world has run. */
double tl_client_server_tick(const tl_client *client);
double tl_client_server_time(const tl_client *client);

/* Times are in seconds. What is not known yet, or belongs to an option that is off, is 0. */
typedef struct tl_client_statistics {
    double round_trip;
    double loss_in, loss_out;           /* The share of recent datagrams lost from the server, and to it: 0 to 1. */
    uint64_t bytes_in, bytes_out;       /* Of all messages so far, without the transport's headers. */
    double byte_rate_in, byte_rate_out; /* The same, a second, of late. */
    double snapshot_age;                /* Since the server made the mirror's snapshot. */
    double interpolation_delay;         /* By which the view trails the snapshots as they arrive. */
    double prediction_lead;             /* By which the prediction runs ahead of them. */
    double prediction_error;            /* m, between the server's last word on the player's bodies and the forecast. */
    double peak_prediction_error;       /* m, the largest of the last one to two seconds. */
    uint64_t reserved[8];
} tl_client_statistics;

/* As of now. It needs no frame, and neither option. */
void tl_client_get_statistics(const tl_client *client, tl_client_statistics *statistics);

/* Players and properties. They are there at the first snapshot, and each later change is an event. They travel apart
 * from snapshots, so they may be a little ahead of the bodies or behind them. */

typedef struct tl_client_player {
    uint32_t id;
    const char *name;
    tl_client_role role;
    const char *seat;       /* Empty if it has none. */
    bool away;              /* Its connection has dropped, and its seat waits for it. */
    const uint32_t *bodies; /* The ids of its own, rising. Only this client's player has any listed. */
    size_t body_count;
    uint64_t reserved[4];
} tl_client_player;

/* The room's name. Empty in the lobby, and until the server has answered. */
const char *tl_client_room_name(const tl_client *client);

/* How many players the scene seats. 0 if it has no seats. */
uint32_t tl_client_seat_count(const tl_client *client);

/* This client's player. A visitor has no seat or bodies, and a client in the lobby only a role. */
tl_client_player tl_client_self(const tl_client *client);

/* Players count from 0, in the order of their ids. Visitors are not among them. */
size_t tl_client_player_count(const tl_client *client);
bool tl_client_player_at(const tl_client *client, size_t index, tl_client_player *player);
bool tl_client_player_by_id(const tl_client *client, uint32_t id, tl_client_player *player);

/* A property's value, or with a NULL name an object of them all. NULL if there is none. */
const char *tl_client_room_property(const tl_client *client, const char *name);
const char *tl_client_player_property(const tl_client *client, uint32_t player_id, const char *name);
const char *tl_client_body_property(const tl_client *client, uint32_t body_id, const char *name);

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

typedef struct tl_client_gimbal {
    const char *thruster;
    double direction[3]; /* Of the force, in the body's frame and within the thruster's cone. Any length but zero. */
} tl_client_gimbal;

/* Swings thrusters, in the same way. */
tl_client_input tl_client_set_gimbals(tl_client *client, const char *body, const tl_client_gimbal *gimbals,
                                      size_t count, uint32_t ticks);

typedef struct tl_client_push {
    double vector[3]; /* N for a force, N s for an impulse. */
    bool local;       /* The vector is in the body's frame, and turns with it; else in the world's. */
    bool has_point;   /* Without a point, the push acts at the center of mass. */
    bool local_point; /* The point is in the body's frame; else in the world's. */
    double point[3];
    uint64_t reserved[2];
} tl_client_push;

/* Acts for exactly `ticks` steps, at least 1. Forces add up. */
tl_client_input tl_client_add_force(tl_client *client, const char *body, const tl_client_push *force, uint32_t ticks);
tl_client_input tl_client_apply_impulse(tl_client *client, const char *body, const tl_client_push *impulse);

/* Holds a body without acting on it. */
tl_client_input tl_client_take(tl_client *client, const char *body);

/* Lets go of all bodies: throttles and gimbals return to the scene's values, and running forces end. */
tl_client_input tl_client_release(tl_client *client);

/* Sends a message to the rules, once and in its order among the controls. `data` may be NULL. */
tl_client_input tl_client_send(tl_client *client, const char *name, const char *data);

/* Edits, for operators. They return and end as controls do, and act once, in their order among the controls. They hold
 * no body, and outlast the client. The mirror shows one a moment after TL_CLIENT_APPLIED. */

typedef enum tl_client_thing { TL_CLIENT_BODY, TL_CLIENT_INSTANCE, TL_CLIENT_JOINT } tl_client_thing;

/* `text` is an item of a scene's `bodies`, `instances` or `joints`, such as "{template: crate, position: [0, 5, 0]}".
 * Packed, it may take 128 KiB. Geometry is given in full, since the server opens no file for a client. */
tl_client_input tl_client_spawn(tl_client *client, tl_client_thing thing, const char *text);

tl_client_input tl_client_remove(tl_client *client, tl_client_thing thing, const char *name);
tl_client_input tl_client_remove_by_id(tl_client *client, uint32_t body_id);

/* Changes the keys that `text` gives, such as "{velocity: [1, 0, 0], thrusters: [{name: main, max_force: 900}]}". */
tl_client_input tl_client_set(tl_client *client, const char *body, const char *text);

/* An operator's commands about the game, which return and end as edits do. Data may be NULL. */

/* Tells a message to a player, to those who see a group, or with both NULL to all. */
tl_client_input tl_client_tell(tl_client *client, const char *player, const char *group, const char *name,
                               const char *data);

/* Of a player, of a body, or with both NULL of the room. A NULL value removes it. */
tl_client_input tl_client_set_property(tl_client *client, const char *player, const char *body, const char *name,
                                       const char *value);

/* Makes a body a player's own, or with NULL nobody's. */
tl_client_input tl_client_give(tl_client *client, const char *body, const char *player);

/* Replaces the groups that a player sees, beside "default". */
tl_client_input tl_client_show(tl_client *client, const char *player, const char *const *groups, size_t count);

tl_client_input tl_client_kick(tl_client *client, const char *player, const char *reason);

/* Ends the room. The last event may come in place of TL_CLIENT_APPLIED. */
tl_client_input tl_client_finish(tl_client *client, const char *result);

/* An operator's requests about rooms, from TL_CLIENT_ADMITTED or the first snapshot on. Each returns as a control does,
 * and ends in TL_CLIENT_RESPONSE or TL_CLIENT_REFUSED, in any order. Up to 256 can be under way. In the lobby, the
 * connection fails if they bring no response for 30 s. */

typedef struct tl_client_override {
    const char *name;  /* Of one of the scene's parameters. */
    const char *value; /* A number, or an expression of the parameters before it. */
} tl_client_override;

/* Zero is the default of every field. */
typedef struct tl_client_room_options {
    const char *name;  /* By default the token's, or else the server picks one. */
    const char *scene; /* It may be left out if the server offers only one. */
    const tl_client_override *parameters;
    size_t parameter_count;
    const uint64_t *seed;    /* By default the scene's own, or else a random one. */
    const double *empty_for; /* s without a client, after which it ends. By default as the server was started. */
    uint32_t lockstep;       /* Above 0, the room is in lockstep, and first waits for this many players. */
    double step_timeout;     /* s for which its players wait for one that has not asked for a step; 5 by default. */
    uint64_t reserved[6];
} tl_client_room_options;

tl_client_input tl_client_create_room(tl_client *client, const tl_client_room_options *options);

/* Here and below, a NULL room is the client's own. In the lobby that is the token's, or else "main". */
tl_client_input tl_client_pause_room(tl_client *client, const char *room);
tl_client_input tl_client_resume_room(tl_client *client, const char *room);
tl_client_input tl_client_close_room(tl_client *client, const char *room);

/* Loads its scene again, and its clients stay in their seats. With a NULL seed, it keeps the one that it had. */
tl_client_input tl_client_reset_room(tl_client *client, const char *room, const uint64_t *seed);

/* For a room that plays a recording. Its clients see a seek as a reset. The speed is from 0.01 to 16. */
tl_client_input tl_client_seek_room(tl_client *client, const char *room, uint64_t tick);
tl_client_input tl_client_set_room_speed(tl_client *client, const char *room, double speed);

/* The open room of that name or, if there is none, the last that ended, with its result. */
tl_client_input tl_client_ask_room(tl_client *client, const char *room);

/* The open rooms, or those that have ended, newest first: all but the first `skip`, as far as they fit one response. */
tl_client_input tl_client_list_rooms(tl_client *client, bool ended, uint32_t skip);
tl_client_input tl_client_list_scenes(tl_client *client);

typedef struct tl_client_room {
    const char *name, *scene;
    double rate;
    uint64_t tick, late_ticks, seed;
    bool paused;
    uint32_t clients;               /* Its connections. */
    uint32_t seats, seated;         /* A player who is away is still seated. */
    const tl_client_ending *ending; /* NULL while it is open. */
    bool lockstep;
    double speed; /* 0 unless it plays a recording, which has the ticks below. */
    uint64_t first_tick, last_tick;
    uint64_t reserved[6];
} tl_client_room;

typedef struct tl_client_response {
    const tl_client_room *rooms; /* The list, or the one room that the request was about. */
    size_t room_count, total;    /* `total` belong in the list, sent or not. */
    const char *const *scenes;
    size_t scene_count;
} tl_client_response;

/* Asks how the server has kept up, in any role, and ends in TL_CLIENT_STATUS. Calls that overlap share one number and
 * one event. */
tl_client_input tl_client_ask_status(tl_client *client);

/* Since the server started, in all its rooms. */
typedef struct tl_client_status {
    uint64_t ticks, late_ticks, dropped_ticks;
    const uint64_t *tick_times; /* Item n counts the ticks that took up to 2^(n/8) microseconds, and no earlier item. */
    size_t tick_time_count;
    double cpu_seconds;
    uint64_t memory_bytes; /* Its peak resident size. */
    uint32_t players, max_players, rooms;
} tl_client_status;

/* Queries, from the first snapshot on. The server answers between two ticks, at full precision, and does not wait for
 * this client's inputs. Each returns as a control does, and ends in TL_CLIENT_ANSWER or TL_CLIENT_REFUSED, in the
 * order of the calls. Up to 256 can be under way. */

/* Zero is the default of every field, and NULL of the whole. */
typedef struct tl_client_filter {
    const char *const *layers; /* Finds only the bodies on these. With none, all. */
    size_t layer_count;
    const char *ignore; /* A body to pass through. */
    bool sensors;       /* Finds sensors too. */
    /* One of these looks back, as far as the scene's `history`: */
    double tick;         /* To this tick, which may lie between two. */
    const char *seen_by; /* To the world as this player last saw it. */
    uint64_t reserved[4];
} tl_client_filter;

typedef struct tl_client_path {
    double origin[3];
    double direction[3]; /* Any length but zero. */
    double distance;     /* How far to look. */
} tl_client_path;

/* The first surface on the path. A ray passes out of a shape that it starts in, and through the back of a triangle. */
tl_client_input tl_client_cast_ray(tl_client *client, const tl_client_path *path, const tl_client_filter *filter);

/* `shape` is a sphere, capsule, box or hull, such as "{sphere: {radius: 0.5}}". What it overlaps at the start is hit
 * at distance 0. */
tl_client_input tl_client_cast_shape(tl_client *client, const char *shape, const tl_client_path *path,
                                     const tl_client_filter *filter);

/* The bodies that such a shape overlaps. */
tl_client_input tl_client_overlap(tl_client *client, const char *shape, const double origin[3],
                                  const tl_client_filter *filter);

/* A body's fuel, what its rays see, and the mechanism that places it or its ride on a landscape. */
tl_client_input tl_client_inspect(tl_client *client, const char *body);

/* The mechanism of that name, or with NULL all but the first `skip`, as far as they fit one answer. */
tl_client_input tl_client_list_mechanisms(tl_client *client, const char *name, uint32_t skip);

/* Gravity and the potentials, for tl_client_aim. `body` is the one that will fly, or NULL. */
tl_client_input tl_client_ask_field(tl_client *client, const char *body);

/* For drawing as the viewer does: the scene's description, seats, keys and view; and the energy, the forces and the
 * joints. The event's `data` has the answer, as JSON with the fields of view.proto. */
tl_client_input tl_client_ask_outline(tl_client *client);
tl_client_input tl_client_ask_workings(tl_client *client);

typedef struct tl_client_found {
    uint32_t id; /* 0 for nothing. */
    const char *name;
} tl_client_found;

typedef struct tl_client_reading {
    const char *ray;
    double distance; /* The ray's length if it hits nothing. */
    tl_client_found body;
} tl_client_reading;

typedef struct tl_client_coordinate {
    const char *name;
    double value, rate;
    double momentum; /* The derivative of the Lagrangian by the rate. */
} tl_client_coordinate;

typedef struct tl_client_placement {
    tl_client_found body;
    double constraint_force[3]; /* On the body, as the mean over the last step. */
} tl_client_placement;

typedef struct tl_client_constraint {
    const char *name;
    double multiplier; /* Its force is this times its gradient. */
} tl_client_constraint;

typedef struct tl_client_mechanism {
    const char *name;
    const tl_client_coordinate *coordinates;
    const tl_client_placement *bodies;
    const tl_client_constraint *constraints;
    size_t coordinate_count, body_count, constraint_count;
    bool frozen;
    uint64_t reserved[2];
} tl_client_mechanism;

/* Of a landscape's vehicle. */
typedef struct tl_client_ride {
    bool on_ground;
    double heading;         /* About the ground's normal, from +z toward +x. */
    double ground_force[3]; /* On the vehicle, as the mean over the last step. */
} tl_client_ride;

typedef struct tl_client_parameter {
    const char *name;
    double value;
} tl_client_parameter;

typedef struct tl_client_potential {
    const char *expression; /* V(x, y, z, t). NULL for a point mass, and empty for a kind of a newer server. */
    double gm, position[3]; /* Of a point mass. A carried one is where its body was at the answer's tick. */
    bool on_charge;
    uint64_t reserved[4];
} tl_client_potential;

/* What moves a body in free flight. */
typedef struct tl_client_field {
    double rate; /* Ticks a second. */
    double time; /* At which a flight starts: that of the answer's tick. */
    double gravity[3];
    const tl_client_parameter *parameters;
    const tl_client_potential *potentials; /* Without those that the flying body carries. */
    size_t parameter_count, potential_count;
    double center[3], charge_per_mass; /* Of the flying body, if the query named one. */
    uint64_t reserved[4];
} tl_client_field;

/* What does not belong to the query is zero. */
typedef struct tl_client_answer {
    tl_client_found body; /* The one that was hit or inspected, or that will fly. */

    /* Of a hit: */
    uint32_t shape;
    double distance, point[3], normal[3];

    /* Of an overlap, by rising id. At most 1,000 of the total are listed. */
    const tl_client_found *bodies;
    size_t body_count, total;

    /* Of an inspection: */
    bool has_fuel;
    double fuel; /* kg */
    const tl_client_reading *readings;
    size_t reading_count;

    /* Of a list of mechanisms, in the scene's order, of which `total` match. Also of an inspection. */
    const tl_client_mechanism *mechanisms;
    size_t mechanism_count;

    const tl_client_field *field;
    const tl_client_ride *ride; /* Of an inspection of a landscape's vehicle. */
} tl_client_answer;

/* Lockstep. Such a room steps when each of its players has asked it to, and the mirror is then exact. */

bool tl_client_is_lockstep(const tl_client *client);

/* Says that this player's inputs are complete for the next `ticks` steps, at least 1. Returns as a control does, and
 * ends in TL_CLIENT_STEPPED, after the events of those steps. One can be under way. */
tl_client_input tl_client_step(tl_client *client, uint32_t ticks);

/* A batch is many rooms of one scene that step together, for training. It needs an operator, and lasts as long as the
 * connection. Its rooms are not listed, and each has one player, "agent". Each call returns as a control does, and ends
 * in TL_CLIENT_BATCH or TL_CLIENT_REFUSED. One can be under way. */

/* What one number of an action does. It lies from `least` to 1. */
typedef struct tl_client_control {
    const char *body;
    const char *thruster; /* It is this one's throttle, */
    double force[3];      /* or it scales this force, in the world's frame, */
    const char *message;  /* or with no body, it sends this to the rules when it is above 0.5. */
    double least;         /* The server fills this in. */
    uint64_t reserved[2];
} tl_client_control;

/* Zero is the default of every field. */
typedef struct tl_client_batch_options {
    const char *scene;
    const tl_client_override *parameters;
    size_t parameter_count;
    uint32_t rooms; /* 1 by default. */
    uint64_t seed;  /* Room n gets this plus n. */
    const char *seat;

    /* By default the thrusters of the agent's own bodies, or else of all, or else forces on the first dynamic body. */
    const tl_client_control *controls;
    size_t control_count;

    /* What to observe, after the mechanisms' coordinates. By default the other named bodies that are not static. */
    const char *const *bodies;
    size_t body_count;
    const char *const *properties; /* The agent's, or else the room's. What is not a number reads as 0. */
    size_t property_count;
    uint64_t reserved[6];
} tl_client_batch_options;

/* Replaces the batch that the client had. */
tl_client_input tl_client_open_batch(tl_client *client, const tl_client_batch_options *options);

typedef struct tl_client_batch_reset {
    uint32_t room;
    uint64_t seed;
    const tl_client_override *parameters; /* After the batch's own, for this run alone. They make it slower. */
    size_t parameter_count;
    uint64_t reserved[2];
} tl_client_batch_reset;

/* `actions` has a row for each room, with a number for each control. The rooms that are reset take no step, and neither
 * do those that have ended. With 0 ticks there are no actions. */
tl_client_input tl_client_step_batch(tl_client *client, const double *actions, size_t action_count, uint32_t ticks,
                                     const tl_client_batch_reset *resets, size_t reset_count);

typedef struct tl_client_batch {
    size_t room_count, control_count, column_count;
    double rate;
    const tl_client_control *controls;
    const char *const *columns; /* Such as "cart-pole.lean", "cart-pole.lean.rate", "ball.position.x" or "score". */
    const double *values;       /* A row for each room. A body that is not there reads as zeros. */
    size_t ended_count;
    const tl_client_ending *const *endings; /* For each room, and NULL while it goes on. */
} tl_client_batch;

/* Aiming. It runs here, on a field from tl_client_ask_field or of your own making, and needs no connection. */

typedef enum tl_client_aim_status { TL_CLIENT_AIMED, TL_CLIENT_NO_PATH, TL_CLIENT_BAD_AIM } tl_client_aim_status;

typedef struct tl_client_flight {
    double velocity[3]; /* To leave with. */
    double (*path)[3];  /* At even times about a tick apart, from the start to the end. */
    size_t point_count;
    double action;      /* J s / kg */
    const char *reason; /* Why there is no flight. A constant string. */
    uint64_t reserved[2];
} tl_client_flight;

/* With what velocity must a center of mass leave `from`, to be at `to` after `seconds`? Of the paths of stationary
 * action that it finds, it gives the one whose action is least. The body has no thrust or damping and hits nothing,
 * and point masses stand still. A flight takes at most 100,000 ticks. */
tl_client_aim_status tl_client_aim(const tl_client_field *field, const double from[3], const double to[3],
                                   double seconds, tl_client_flight *flight);

/* Releases its path. */
void tl_client_free_flight(tl_client_flight *flight);

/* Geometry. Hulls, meshes and heightfields come only when asked for, and the library keeps no copy. */

/* Takes a shape's hash. Returns as a control does, and ends in TL_CLIENT_GEOMETRY, or in TL_CLIENT_REFUSED if no body
 * has that geometry any more. Up to 256 can be under way. */
tl_client_input tl_client_fetch_geometry(tl_client *client, uint64_t hash);

/* In the shape's frame. The counts agree with each other, and each index names a point. */
typedef struct tl_client_geometry {
    uint64_t hash;
    tl_client_shape_kind kind;
    const float *points; /* x, y, z for each: a mesh's vertices, or the points that a hull wraps. */
    size_t point_count;
    const uint32_t *indices; /* Three for each of a mesh's triangles, counter-clockwise. */
    size_t triangle_count;
    const float *heights; /* Row by row. Columns run along +x, and rows along +z. */
    uint32_t columns, rows;
    double spacing;
} tl_client_geometry;

#ifdef __cplusplus
}
#endif

#endif
