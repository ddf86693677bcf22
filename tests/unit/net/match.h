/* A server and its clients on a fake clock and network. Every snapshot that a client publishes is checked: its ticks
 * rise, and each body is exactly the server's quantized state at the tick that the body claims. */
#ifndef TL_TEST_MATCH_H
#define TL_TEST_MATCH_H

#include "connection.h"
#include "fake_network.h"
#include "lobby/lobby.h"
#include "scene_text.h"

enum { MAX_GUESTS = 16, MAX_PLAYERS = 12, MAX_ROOMS = 4, EMPTY_SECONDS = 3, EVENT_KINDS = 32 };

#define CLEAR ((weather){.delay = 0.01})
#define STORM ((weather){.loss = 0.25, .repeat = 0.2, .delay = 0.03, .jitter = 0.05})

/* Body 1 is a 1 kg craft. At full throttle each of its thrusters adds 1 m/s a tick: `main` along z and `trim` along x.
 */
#define CRAFT_SCENE                                                                                                \
    "gravity: [0, 0, 0]\n"                                                                                         \
    "bodies:\n"                                                                                                    \
    "- {name: craft, mass: 1, shapes: [{sphere: {radius: 1}}], thrusters: [\n"                                     \
    "    {name: main, direction: [0, 0, 1], max_force: 60}, {name: trim, direction: [1, 0, 0], max_force: 60}]}\n" \
    "- {name: rock, motion: static, position: [0, 50, 0], shapes: [{sphere: {radius: 1}}]}\n"

typedef struct guest {
    tl_client *client;
    tl_guest *session; /* NULL once the server has dropped it. */
    lane up, down;
    int counts[EVENT_KINDS];           /* Of events, by kind. */
    uint64_t ticks[EVENT_KINDS];       /* Of the last event of each kind. */
    char text[1024];                   /* Of the last event that had one. */
    tl_client_event last[EVENT_KINDS]; /* Of each kind. Of its pointers, only `key` can be followed. */
    tl_client_answer answer;           /* The last, and likewise for its numbers alone. */
    tl_client_geometry geometry;
    tl_client_batch batch; /* The last, without its endings. */
    float last_height;     /* Of that geometry. */
    uint32_t epoch;        /* Of its last snapshot. */
    int lagging_snapshots;
    bool is_elsewhere;   /* Than in the main room, so its snapshots are not checked. */
    bool has_narrowed;   /* Its interest, at any time. */
    size_t least_bodies; /* In any snapshot. */
} guest;

typedef struct match {
    double now, rate;
    uint64_t seed;
    uint64_t first_tick;
    uint32_t epoch;
    tl_pool pool;
    tl_room *room;        /* The main one. NULL once it has ended. */
    Tl__SavedRoom *saved; /* That the room was restored from, or NULL. */
    const char *scene;    /* Of the rooms that are created. */
    tl_room *next_room;   /* What the next reset gets, or NULL. */
    tl_room *newest_room;
    tl_lobby *lobby;
    tl_keyring keys;
    tl_job *jobs;   /* They have run, and finish at the next poll. */
    tl_job *held;   /* This one does not. */
    char log[1024]; /* The last line. */
    lane nowhere;
    tl_slot **truth; /* By the ticks since the first, then by id. */
    size_t truth_capacity;
    guest guests[MAX_GUESTS];
    size_t guest_count;
} match;

/* The scene is YAML, with the default `replication` steps. */
match *match_start(const char *scene, uint64_t seed);
match *match_start_for(const char *scene, uint64_t seed, size_t max_players);
void match_end(match *game);

/* Connects a client that has yet to say Hello. match_join greets too, and runs until it has the world. */
guest *match_connect(match *game, weather conditions);
guest *match_join(match *game, weather conditions);
guest *match_join_with(match *game, weather conditions, tl_client_options options);

/* Gives the server a key, if it has none yet. The token lies in the pool, and lasts a minute. */
const char *match_token(match *game, const char *player, const char *room, Tl__Role role);

/* As an operator that hears no answer, on a server without a key. */
void match_request(match *game, const char *request);

/* Has the server start over with the room, which the match then owns. */
void match_replace_room(match *game, tl_room *room);

void match_run(match *game, int ticks);

tl_body_state true_state(const match *game, uint32_t id);

/* The client has every body as the server has it now. */
void assert_mirrored(const match *game, const guest *player);

#endif
