/* A server, its rooms and their clients in one process. The clock, the network, the threads and the disk's pace are
 * fake, and follow from one seed. All else is the product. */
#ifndef TL_SIMULATION_H
#define TL_SIMULATION_H

#include "archive/archive.h"
#include "connection.h"
#include "counts.h"
#include "lobby/lobby.h"
#include "net/fake_network.h"
#include "room/game.h"
#include "testing.h"

enum { SCENE_COUNT = 2, MAX_ROOMS = 4, MAX_PEOPLE = 14, MAX_NAME = 32 };

#define CHECKPOINTS "checkpoints"
#define RECORDINGS "recordings/"
#define FIRST_DATE 1.8e9       /* When the clock read 0. */
#define LONGEST_DISK_STALL 3.0 /* s */

/* Of pointers. A zeroed one is empty. */
typedef struct list {
    void **items;
    size_t count, capacity;
} list;

/* Items may be added meanwhile. It cannot be left by `break`. */
#define each_item(type, item, in)                                            \
    for (size_t item##_index = 0; item##_index < (in).count; item##_index++) \
        for (__typeof__(type) *(item) = (in).items[item##_index]; item; (item) = NULL)

/* A room after one of its turns. */
typedef struct moment {
    double time;
    uint64_t tick;
    uint64_t hash;   /* Of its bodies' exact states, and its players. */
    bool is_savable; /* Bit for bit. */
    uint32_t last_id;
    uint64_t *bodies; /* By id: the hash of what a mirror should show, or 0. */
} moment;

/* A room's copy, from a save. */
typedef struct twin {
    tl_room *room; /* Or NULL. */
    Tl__SavedRoom *saved;
    uint64_t last_tick; /* Of its world, at which it is compared. */
} twin;

/* One room, from its opening until its end, its reset or the server's. */
typedef struct run {
    struct simulation *sim;
    tl_room *room; /* NULL once it is closed. */
    char name[MAX_NAME];
    bool is_lockstep;
    tl_precision precision;
    list moments;     /* The first is before any turn. */
    double last_seen; /* By its witness. */
    double closed_at;
    tl_map connections; /* By player: its newest. */
    tl_map keepers;     /* By body: who owned or else held it, after the last turn. */
    twin twin;

    /* What must outlast its server: */
    size_t recorded_moments;
    double least_resumed_time; /* All that it did before this is in its checkpoint. 0 if it need have none. */
    bool is_settled;           /* Those two are known, as its server has gone. */
    bool may_resume, is_replayed;

    tl_room_witness *archive_witness;
    void *archive_context;
} run;

typedef struct connection {
    struct person *person;
    lane up, down;
    double arrives_at;  /* When its handshake reaches the server. 0 after that. */
    double outage_ends; /* Each lane says whether it is cut. */
    double disturbed;   /* s of outages and stalls that it has had to bear. */

    /* The server's end: */
    tl_guest *guest; /* NULL once the server has forgotten it. */
    double server_heard;
    double ends_at; /* 0 until either end has hung up. */
    bool has_heard_goodbye;
    bool is_orphaned; /* Its server was killed. */
    tl_map runs;      /* By epoch. */
    const char *seat; /* NULL until it has one. */
    uint32_t seat_number;

    /* The client's: */
    tl_client *client; /* NULL once it has ended. */
    double client_heard, stall_ends;
    uint64_t last_snapshot; /* A tick. */
    tl_client_input last_acted;
    tl_map calls;     /* By number. */
    size_t pending;   /* Of those. */
    double leaves_at; /* 0 unless it is in a hurry. */
    bool is_leaving;
} connection;

typedef struct person {
    int number;
    char name[MAX_NAME];
    tl_client_options options;
    connection *connection; /* The newest, or NULL. */
    double next_deed;
} person;

typedef enum call_kind {
    CALL_MARKED,  /* A command that carries the call's serial. */
    CALL_SETTING, /* A throttle, which a later one may override before it has an outcome. */
    CALL_FETCH,
    CALL_OTHER,
} call_kind;

/* What a client has asked of the server. */
typedef struct call {
    connection *connection;
    const run *run; /* The one that the client was showing. */
    tl_player_id player;
    tl_client_input number;
    call_kind kind;
    bool has_acted, has_ended, is_trespass;
    uint64_t tick; /* At which it acted. */
} call;

typedef struct server {
    tl_lobby *lobby; /* NULL while it is down. */
    tl_archive *archive;
    tl_archive_driver driver;
    tl_keyring keys;
    bool has_main;
    list jobs;
    double back_at, stall_ends, disk_stall_ends;
    double next_job_stall; /* s */
} server;

typedef enum fate { STOPPED, KILLED_WITH_ALL_WRITTEN, KILLED_WHILE_WRITING } fate;

typedef enum phase { STORM, CALM, FAREWELL } phase;

typedef struct simulation {
    uint64_t dice;
    double now, interval; /* The second is since the last step. */
    phase phase;
    bool is_traced;
    uint64_t *counts;
    uint64_t fingerprint; /* Of all that has happened. */
    tl_pool pool;         /* Holds whatever lasts to the end. */

    Tl__Scene *scenes[SCENE_COUNT];
    server server;
    person people[MAX_PEOPLE]; /* The first is the game's backend, and stays in the lobby. */
    int person_count, room_count;
    double roughness; /* Mishaps a second. */
    list connections; /* Those of which an end is left. */
    list runs, calls;
} simulation;

static inline void list_add(list *to, void *item)
{
    to->items = tl_reserve(to->items, &to->capacity, to->count + 1, sizeof *to->items);
    to->items[to->count++] = item;
}

static inline double roll(simulation *sim, double low, double high)
{
    return random_between(&sim->dice, low, high);
}

static inline bool chance(simulation *sim, double probability)
{
    return roll(sim, 0, 1) < probability;
}

/* From 0 to one less than `count`. */
static inline uint32_t pick(simulation *sim, size_t count)
{
    return (uint32_t)(random_bits(&sim->dice) % count);
}

#define ONE_OF(sim, type, ...) ((type[]){__VA_ARGS__}[pick(sim, sizeof((type[]){__VA_ARGS__}) / sizeof(type))])

static inline void note(simulation *sim, uint64_t fact)
{
    uint64_t mixed = sim->fingerprint ^ fact;
    sim->fingerprint = random_bits(&mixed);
}

static inline bool is_finite(const tl_kinematics *state)
{
    double sum = state->rotation[3];
    for (size_t i = 0; i < 3; i++)
        sum += state->position[i] + state->rotation[i] + state->velocity[i] + state->angular_velocity[i];
    return isfinite(sum);
}

/* story.c */

/* Keeps its files in the current folder, adds to `counts`, and returns the fingerprint. */
uint64_t simulate(uint64_t seed, bool is_traced, uint64_t counts[COUNT_KINDS]);

void trace(const simulation *sim, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Ends the process. */
_Noreturn void violate(const simulation *sim, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define REQUIRE(sim, condition, ...) ((condition) ? (void)0 : violate(sim, __VA_ARGS__))

/* scenes.c */

void invent_scenes(simulation *sim);
tl_room_source scene_source(simulation *sim);
tl_room_options room_options(void);
const char *scene_name(size_t index);
const char *room_name(size_t index);

/* server.c */

void start_server(simulation *sim);
void run_server(simulation *sim);
void stop_server(simulation *sim);
void kill_server(simulation *sim);
bool server_is_running(const simulation *sim);
bool server_has_stalled_job(const simulation *sim);

/* disk.c */

/* The paths in a folder, by name. They lie in the pool, and the caller frees the list's items. */
list list_files(simulation *sim, const char *folder);

/* The first copies the server's files, and the second makes them as they were then. */
list freeze_disk(simulation *sim);
void thaw_disk(simulation *sim, list frozen);

/* network.c */

weather invent_weather(simulation *sim);
void dial(simulation *sim, person *caller, const tl_client_options *options);
void run_network(simulation *sim);

/* Frees the client, and tells the server only if it is `polite`. */
void close_client(simulation *sim, connection *ending, bool polite);

/* As the server's process ends. If it was killed, nothing that it still sends arrives. */
void forget_guests(simulation *sim, bool was_killed);

/* people.c */

void invent_people(simulation *sim);
void run_people(simulation *sim);
void reconnect(simulation *sim, person *who);
void leave(simulation *sim, connection *leaving);
void take_events(simulation *sim, connection *at);

/* deeds.c */

void do_something(simulation *sim, connection *as);
void manage_rooms(simulation *sim, connection *backend);
void flood(simulation *sim, connection *from);

/* The throttle that a person always sets, and nobody else does. */
double signature_of(const person *who);

/* mishaps.c */

void cause_mishaps(simulation *sim);
void end_mishaps(simulation *sim);

/* chronicle.c: what each room really did. */

run *begin_run(simulation *sim, const Tl__CreateRoom *order, tl_room *room);
void end_run(simulation *sim, const tl_room *room);
void free_runs(simulation *sim);

/* The one that the client shows, or NULL. */
const run *run_shown_by(const connection *viewer);

uint64_t hash_room(const tl_room *room);
uint64_t hash_kinematics(const tl_kinematics *state);

/* The invariants. mirrors.c: */
void check_snapshot(simulation *sim, connection *viewer);
void check_frame(simulation *sim, connection *viewer);
bool mirrors_moment(const tl_client_body *body, const moment *then);

/* convergence.c. Returns why the client does not yet know its room as it is, or NULL. */
const char *find_divergence(const connection *viewer);

/* inputs.c. A marked command carries next_serial, and is then passed to `track`, as any other call is. */
uint32_t next_serial(const simulation *sim);
double mark_of(uint32_t serial);
void track(simulation *sim, connection *caller, call_kind kind, tl_client_input number);
void check_inputs(simulation *sim, const run *in, const tl_room_turn *turn);
void check_outcome(simulation *sim, connection *caller, const tl_client_event *event);

/* NULL unless it is a marked command. */
call *call_behind(const simulation *sim, const tl_room_input *input);

/* ownership.c */
void check_ownership(simulation *sim, run *in, const tl_room_turn *turn);
void check_seat(simulation *sim, connection *seated);

/* twins.c */
void check_twin(simulation *sim, run *of, const tl_room_turn *turn);
void end_twin(run *of);

/* queues.c */
void check_queues(simulation *sim);
void check_emptiness(simulation *sim);

/* records.c. As the server goes, `expect_records` notes what must outlast it. */
void expect_records(simulation *sim, fate of_server);
void check_resumed(simulation *sim, const run *resumed);
void check_all_resumed(simulation *sim);
void check_recordings(simulation *sim);

#endif
