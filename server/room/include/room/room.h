/* A room is a pure function: its state and one tick's commands give the next state and its events. Serving and
 * offline runs are drivers of tl_room_step, and nothing changes a world around it. */
#ifndef TL_ROOM_ROOM_H
#define TL_ROOM_ROOM_H

#include <thrustline/physics.h>

#include "command.pb-c.h"
#include "proto/error.h"
#include "proto/memory.h"
#include "query.pb-c.h"
#include "save.pb-c.h"
#include "scene.pb-c.h"
#include "state.pb-c.h"

typedef struct tl_room tl_room;

/* Chosen by the driver, from 1 to TL_LAST_PLAYER_ID. Those above are the timeline's players, and 0 is the scene itself,
 * which holds nothing and may command any body. */
typedef uint32_t tl_player_id;
enum { TL_LAST_PLAYER_ID = 2000000000 };

typedef struct tl_room_options {
    tl_simd simd; /* Neither of these two changes a result. */
    tl_executor executor;
    const struct tl_rules_engine *engine; /* Without one, a scene with rules is refused. */
} tl_room_options;

/* Checks the scene and builds tick 0. The scene must outlive the room. On failure, returns NULL with the path of the
 * field at fault. */
tl_room *tl_room_create(const Tl__Scene *scene, const tl_room_options *options, tl_error *error);
void tl_room_destroy(tl_room *room);

typedef struct tl_room_input {
    tl_player_id player;
    const Tl__Command *command; /* Borrowed for the step. Its `tick` and `player` are ignored. */
} tl_room_input;

/* Told of each input that the validator refused; such an input changed nothing. */
typedef void tl_room_refusal(void *context, size_t input_index, const tl_error *error);

/* Applies the timeline's commands for this tick, then the inputs in order, and steps. `refused` may be NULL. A player's
 * first command must be a join. */
void tl_room_step(tl_room *room, const tl_room_input *inputs, size_t count, tl_room_refusal *refused, void *context);

/* Carries out inputs between two steps. The next step then goes on as if they had been the first of its own, and what
 * is said below of the last step holds for this instead. */
void tl_room_pass(tl_room *room, const tl_room_input *inputs, size_t count, tl_room_refusal *refused, void *context);

typedef struct tl_room_turn {
    const tl_room_input *inputs;
    size_t count;
    bool is_step; /* Or else a pass. */
} tl_room_turn;

/* It is called after each step and pass, and with a NULL turn by tl_room_idle. A driver that may leave a room alone for
 * long calls that at least twice a second. */
typedef void tl_room_witness(void *context, const tl_room *room, const tl_room_turn *turn);
void tl_room_set_witness(tl_room *room, tl_room_witness *witness, void *context);
void tl_room_idle(const tl_room *room);

/* From now on, tells the observer of each step's stages: "commands", and then the world's. */
void tl_room_observe(tl_room *room, tl_observer observer);

typedef struct tl_id_range {
    uint32_t first, count;
} tl_id_range;

/* The bodies that one of the last step's inputs made. There are none unless it was a spawn, and was obeyed. */
tl_id_range tl_room_spawned_by(const tl_room *room, size_t input_index);

/* The id of the body that a take, throttle, gimbal, force or impulse names, or else 0. */
uint32_t tl_room_driven_body(const tl_room *room, const Tl__Command *command);

const Tl__Scene *tl_room_scene(const tl_room *room);
tl_vec3 tl_room_gravity(const tl_room *room);
tl_simd tl_room_simd(const tl_room *room);
uint64_t tl_room_tick(const tl_room *room);
uint64_t tl_room_hash(const tl_room *room);

/* Of the last step's motion and events alone, which makes it cheap enough for every tick. */
uint32_t tl_room_digest(const tl_room *room);

/* It changes whenever the same commands come to give other hashes or digests. */
uint32_t tl_room_revision(void);

/* Bodies have the ids 1 to tl_room_last_body_id, in the scene's order and then as spawned. An id is never reused. */
uint32_t tl_room_last_body_id(const tl_room *room);

/* How many more joints there are than at tick 0. */
uint32_t tl_room_added_joints(const tl_room *room);

/* How many running forces the rules and the timeline have begun. */
uint32_t tl_room_rules_forces(const tl_room *room);

/* For how many ticks each body's poses are kept. */
uint32_t tl_room_history(const tl_room *room);

/* Walks the present bodies by rising id: from 0, and until it returns 0. */
uint32_t tl_room_next_body_id(const tl_room *room, uint32_t id);

/* What the body is made from: its name, settings, shapes and thrusters. NULL if the id names no body. A description
 * never changes; a command replaces it. One that a step has replaced or removed lasts through the next step, and
 * until the one after that begins. */
const Tl__Body *tl_room_body_description(const tl_room *room, uint32_t id);

/* Starts at 1, and rises whenever the description is replaced. 0 if the id names no body. */
uint32_t tl_room_body_revision(const tl_room *room, uint32_t id);

/* False if the id names no body. */
bool tl_room_body_state(const tl_room *room, uint32_t id, tl_body_state *state);

/* Position, rotation, velocity and angular velocity. */
enum { TL_STATE_NUMBERS = 13 };
void tl_body_state_numbers(const tl_body_state *state, double numbers[TL_STATE_NUMBERS]);

/* These two take the id of a body that is there. The second tells whether a mechanism places it. */
double tl_room_body_mass(const tl_room *room, uint32_t id);
bool tl_room_body_is_placed(const tl_room *room, uint32_t id);

/* Writes up to `count` of a mechanism's coordinates, each followed by its rate, if it is there. They count from 0. */
void tl_room_coordinates(const tl_room *room, size_t mechanism, double *pairs, size_t count);

/* The player who holds the body, or 0. */
tl_player_id tl_room_body_holder(const tl_room *room, uint32_t id);

/* Visits each body that a player holds. */
typedef void tl_holding_visitor(void *context, tl_player_id player, uint32_t id);
void tl_room_each_holding(const tl_room *room, tl_holding_visitor *visit, void *context);

/* The ids of the bodies that the last step may have moved, or spawned, removed or changed. An id may come more than
 * once. Valid until the next step. */
const uint32_t *tl_room_moved_bodies(tl_room *room, size_t *count);

/* What happened in the last step. Valid until the next. */
const Tl__Event *tl_room_events(const tl_room *room, size_t *count);

uint32_t tl_room_workload(const tl_room *room, tl_workload kind);

/* Checks a query and answers it from the present state, which it leaves as it is. The answer lies wholly in the pool.
 * On failure, returns NULL with the path of the field at fault. */
Tl__Answer *tl_room_query(tl_room *room, const Tl__Query *query, tl_pool *pool, tl_error *error);

/* All that the room needs to go on. The message lies in the pool and borrows from the room, until its next step. NULL
 * if its rules have a state that cannot be saved. */
Tl__SavedRoom *tl_room_save(const tl_room *room, tl_pool *pool, tl_error *error);

/* Checks a save as it would a scene, and builds the room. The save must outlive the room. `exact` tells whether it goes
 * on bit for bit; if not, the save came from another revision of the physics or without the solver's section, and the
 * room goes on from the plain states. On failure, returns NULL with the path of the field at fault. */
tl_room *tl_room_restore(const Tl__SavedRoom *saved, const tl_room_options *options, bool *exact, tl_error *error);

#endif
