#include "room/room.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "internal.h"

enum { MAX_GRACE = 3600 };

/* Of the model, the room and the rules. Raise it when a recording's commands would give other hashes than before. */
enum { REVISION = 1 };

static bool check_grace(const Tl__Scene *scene, tl_error *error)
{
    return (scene->grace >= 0 && scene->grace <= MAX_GRACE) ||
           tl_fail_at(error, "grace", "it must be from 0 to %d, not %g", MAX_GRACE, scene->grace);
}

tl_room *tl_build_room(const Tl__Scene *scene, const tl_room_options *options, tl_error *error)
{
    tl_room *room = tl_allocate(1, sizeof *room);
    room->scene = scene;
    room->engine = options->engine;
    room->model = tl_model_create(scene, options->simd, options->executor, error);
    room->first_joint_count = room->model ? tl_model_joint_count(room->model) : 0;
    if (room->model && check_grace(scene, error) && tl_check_seats(room, error) &&
        tl_timeline_build(&room->timeline, scene, room->model, error))
        return room;
    tl_room_destroy(room);
    return NULL;
}

tl_room *tl_room_create(const Tl__Scene *scene, const tl_room_options *options, tl_error *error)
{
    tl_room *room = tl_build_room(scene, options, error);
    if (!room || tl_open_rules(room, NULL, error))
        return room;
    tl_room_destroy(room);
    return NULL;
}

void tl_room_destroy(tl_room *room)
{
    if (!room)
        return;
    if (room->rules)
        room->engine->close(room->rules);
    tl_news_free(&room->news);
    tl_news_free(&room->old_news);
    tl_pool_free(&room->pool);
    free(room->spawned);
    tl_ledger_free(&room->ledger);
    tl_players_free(&room->players);
    tl_timeline_free(&room->timeline);
    tl_model_destroy(room->model);
    free(room);
}

void tl_room_observe(tl_room *room, tl_observer observer)
{
    tl_model_observe(room->model, observer);
}

void tl_room_set_witness(tl_room *room, tl_room_witness *witness, void *context)
{
    room->witness = witness;
    room->witness_context = context;
}

tl_id_range tl_room_spawned_by(const tl_room *room, size_t input_index)
{
    return room->spawned[input_index];
}

uint32_t tl_room_driven_body(const tl_room *room, const Tl__Command *command)
{
    return tl_model_driven_body(room->model, command);
}

const Tl__Scene *tl_room_scene(const tl_room *room)
{
    return room->scene;
}

tl_vec3 tl_room_gravity(const tl_room *room)
{
    return tl_model_gravity(room->model);
}

void tl_room_each_holding(const tl_room *room, tl_holding_visitor *visit, void *context)
{
    tl_model_each_holding(room->model, visit, context);
}

tl_simd tl_room_simd(const tl_room *room)
{
    return tl_world_simd(tl_model_world(room->model));
}

uint64_t tl_room_tick(const tl_room *room)
{
    return room->tick;
}

uint64_t tl_room_world_tick(const tl_room *room)
{
    return room->tick - room->still_ticks;
}

bool tl_room_is_paused(const tl_room *room)
{
    return room->paused;
}

static uint64_t hash_rules(const tl_room *room, uint64_t seed)
{
    for (const Tl__Event *event = room->news.events; event < room->news.events + room->news.count; event++) {
        const double values[] = {event->kind, event->a_id, event->b_id, event->impulse};
        seed = tl_is_for_rules(event) ? XXH3_64bits_withSeed(values, sizeof values, seed) : seed;
    }
    return room->engine->hash(room->rules, seed);
}

uint64_t tl_room_hash(const tl_room *room)
{
    uint64_t hash = tl_ledger_hash(&room->ledger, tl_players_hash(&room->players, tl_model_hash(room->model)));
    const uint64_t values[] = {room->tick, room->still_ticks, room->paused, room->ending != NULL};
    return XXH3_64bits_withSeed(values, sizeof values, room->rules ? hash_rules(room, hash) : hash);
}

uint32_t tl_room_digest(const tl_room *room)
{
    const uint64_t counts[] = {room->tick, room->news.count, tl_ledger_count_changes(&room->ledger),
                               tl_room_last_body_id(room)};
    return (uint32_t)XXH3_64bits_withSeed(counts, sizeof counts, tl_world_motion_hash(tl_model_world(room->model)));
}

uint32_t tl_room_revision(void)
{
    return tl_physics_revision() << 16 | REVISION;
}

uint32_t tl_room_body_named(const tl_room *room, const char *name)
{
    return tl_model_body_named(room->model, name);
}

uint32_t tl_room_last_body_id(const tl_room *room)
{
    return tl_model_last_body_id(room->model);
}

uint32_t tl_room_added_joints(const tl_room *room)
{
    uint32_t count = tl_model_joint_count(room->model);
    return count > room->first_joint_count ? count - room->first_joint_count : 0;
}

uint32_t tl_room_rules_forces(const tl_room *room)
{
    return tl_model_rules_force_count(room->model);
}

uint32_t tl_room_history(const tl_room *room)
{
    return tl_model_history(room->model);
}

const Tl__Body *tl_room_body_description(const tl_room *room, uint32_t id)
{
    return tl_model_body_description(room->model, id);
}

uint32_t tl_room_next_body_id(const tl_room *room, uint32_t id)
{
    return tl_model_next_body_id(room->model, id);
}

uint32_t tl_room_body_revision(const tl_room *room, uint32_t id)
{
    return tl_model_body_revision(room->model, id);
}

bool tl_room_body_state(const tl_room *room, uint32_t id, tl_body_state *state)
{
    return tl_model_body_state(room->model, id, state);
}

void tl_body_state_numbers(const tl_body_state *state, double numbers[TL_STATE_NUMBERS])
{
    tl_point p = state->position;
    tl_quat q = state->rotation;
    tl_vec3 v = state->velocity, w = state->angular_velocity;
    const double all[TL_STATE_NUMBERS] = {p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z};
    memcpy(numbers, all, sizeof all);
}

double tl_room_body_mass(const tl_room *room, uint32_t id)
{
    return tl_model_body_mass(room->model, id);
}

bool tl_room_body_is_placed(const tl_room *room, uint32_t id)
{
    return tl_model_body_is_placed(room->model, id);
}

void tl_room_coordinates(const tl_room *room, size_t mechanism, double *pairs, size_t count)
{
    tl_model_coordinates(room->model, mechanism, pairs, count);
}

tl_player_id tl_room_body_holder(const tl_room *room, uint32_t id)
{
    return tl_model_body_holder(room->model, id);
}

const uint32_t *tl_room_moved_bodies(tl_room *room, size_t *count)
{
    return tl_model_moved_bodies(room->model, count);
}

const Tl__Event *tl_room_events(const tl_room *room, size_t *count)
{
    *count = room->news.count;
    return room->news.events;
}

uint32_t tl_room_workload(const tl_room *room, tl_workload kind)
{
    return tl_world_workload(tl_model_world(room->model), kind);
}
