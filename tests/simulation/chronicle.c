/* Witnesses each turn of each room, and keeps what was true then. No number of it may be NaN. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "server/lobby/internal.h"
#include "server/model/internal.h"
#include "server/net/session.h"
#include "server/room/internal.h"
#include "simulation.h"

/* A mirror may show either q or -q. */
uint64_t hash_kinematics(const tl_kinematics *state)
{
    const double *q = state->rotation;
    double sign = 0, numbers[TL_STATE_NUMBERS + 1] = {state->asleep + 2 * state->frozen};
    for (size_t i = 0; i < 4 && sign == 0; i++)
        sign = (q[i] > 0) - (q[i] < 0);
    for (size_t i = 0; i < 4; i++)
        numbers[1 + i] = sign * q[i] + 0.0;
    memcpy(numbers + 5, state->position, sizeof state->position);
    memcpy(numbers + 8, state->velocity, sizeof state->velocity);
    memcpy(numbers + 11, state->angular_velocity, sizeof state->angular_velocity);
    return XXH3_64bits(numbers, sizeof numbers);
}

static tl_kinematics state_of(const tl_room *room, uint32_t id)
{
    tl_body_state b;
    tl_room_body_state(room, id, &b);
    return (tl_kinematics){{b.position.x, b.position.y, b.position.z},
                           {b.rotation.x, b.rotation.y, b.rotation.z, b.rotation.w},
                           {b.velocity.x, b.velocity.y, b.velocity.z},
                           {b.angular_velocity.x, b.angular_velocity.y, b.angular_velocity.z},
                           b.asleep,
                           b.frozen};
}

static uint64_t hash_players(const tl_room *room)
{
    uint64_t hash = 0;
    const tl_player *player;
    for (size_t i = 0; (player = tl_room_player_at(room, i)); i++) {
        const uint64_t values[] = {player->id, player->seat_number, player->away, player->sight, player->body_count};
        hash = XXH3_64bits_withSeed(values, sizeof values, hash);
    }
    return hash;
}

uint64_t hash_room(const tl_room *room)
{
    uint64_t hash = hash_players(room);
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));) {
        tl_kinematics state = state_of(room, id);
        hash += id * hash_kinematics(&state);
    }
    return hash;
}

static uint64_t hash_as_mirrored(const run *in, uint32_t id, tl_kinematics state)
{
    if (!in->is_lockstep) {
        tl_slot slot = tl_quantize(&in->precision, id, &state);
        tl_dequantize(&in->precision, &slot, &state);
    }
    return hash_kinematics(&state);
}

static void add_moment(simulation *sim, run *in)
{
    const tl_room *room = in->room;
    moment *now = tl_pool_allocate(&sim->pool, 1, sizeof *now);
    *now = (moment){.time = sim->now,
                    .tick = tl_room_tick(room),
                    .hash = hash_players(room),
                    .is_savable = !room->model->is_touched,
                    .last_id = tl_room_last_body_id(room)};
    now->bodies = tl_pool_allocate(&sim->pool, now->last_id + 1, sizeof *now->bodies);
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));) {
        tl_kinematics state = state_of(room, id);
        REQUIRE(sim, is_finite(&state), "body %u of room %s has a state that is not finite", id, in->name);
        now->hash += id * hash_kinematics(&state);
        now->bodies[id] = hash_as_mirrored(in, id, state);
    }
    list_add(&in->moments, now);
    note(sim, now->hash);
}

static void count_turn(simulation *sim, const run *in)
{
    const moment *now = in->moments.items[in->moments.count - 1], *before = in->moments.items[in->moments.count - 2];
    sim->counts[TURNS]++;
    sim->counts[PAUSED_TURNS] += tl_room_is_paused(in->room);
    sim->counts[SPAWNS] += now->last_id - before->last_id;
    for (uint32_t id = 1; id <= before->last_id; id++)
        sim->counts[REMOVALS] += before->bodies[id] && !now->bodies[id];
    size_t count;
    const Tl__Event *events = tl_room_events(in->room, &count);
    for (size_t i = 0; i < count; i++)
        sim->counts[RETURNS] += events[i].kind == TL__EVENT__KIND__PLAYER_RETURNED;
}

/* A Welcome follows a turn, so this comes before any client can show that epoch. */
static void note_sessions(const simulation *sim, run *in)
{
    each_item (connection, each, sim->connections) {
        const tl_session *session = each->guest ? each->guest->session : NULL;
        if (!session || session->stage->room != in->room)
            continue;
        tl_map_enter(&each->runs, session->stage->epoch + 1)->pointer = in;
        if (session->player)
            tl_map_enter(&in->connections, session->player)->pointer = each;
    }
}

const run *run_shown_by(const connection *viewer)
{
    const tl_map_value *found = tl_map_find(&viewer->runs, viewer->client->epoch + 1);
    return found ? found->pointer : NULL;
}

static void witness(void *context, const tl_room *room, const tl_room_turn *turn)
{
    run *in = context;
    simulation *sim = in->sim;
    in->last_seen = sim->now;
    in->archive_witness(in->archive_context, room, turn);
    if (!turn)
        return;
    check_inputs(sim, in, turn);
    check_ownership(sim, in, turn);
    check_twin(sim, in, turn);
    note_sessions(sim, in);
    add_moment(sim, in);
    count_turn(sim, in);
}

run *begin_run(simulation *sim, const Tl__CreateRoom *order, tl_room *room)
{
    const Tl__Scene *scene = tl_room_scene(room);
    const Tl__Replication *steps = scene->replication;
    run *made = tl_pool_allocate(&sim->pool, 1, sizeof *made);
    *made = (run){.sim = sim,
                  .room = room,
                  .is_lockstep = order->lockstep != NULL,
                  .precision = {steps->position_step, steps->rotation_bits, steps->velocity_step},
                  .last_seen = sim->now,
                  .archive_witness = room->witness,
                  .archive_context = room->witness_context};
    snprintf(made->name, sizeof made->name, "%s", order->room);
    trace(sim, "room %s opens at tick %.0f%s", made->name, (double)tl_room_tick(room),
          made->is_lockstep ? ", in lockstep" : "");
    tl_room_set_witness(room, witness, made);
    add_moment(sim, made);
    list_add(&sim->runs, made);
    sim->counts[RUNS]++;
    sim->counts[LOCKSTEP_RUNS] += made->is_lockstep;
    sim->counts[SEATED_RUNS] += scene->n_seats > 0;
    sim->counts[RULED_RUNS] += scene->rules != NULL;
    return made;
}

void end_run(simulation *sim, const tl_room *room)
{
    each_item (run, each, sim->runs) {
        if (each->room != room)
            continue;
        trace(sim, "room %s closes at tick %.0f", each->name, (double)tl_room_tick(room));
        end_twin(each);
        each->room = NULL;
        each->closed_at = sim->now;
    }
}

void free_runs(simulation *sim)
{
    each_item (run, each, sim->runs) {
        free(each->moments.items);
        tl_map_free(&each->keepers);
        tl_map_free(&each->connections);
    }
    free(sim->runs.items);
}
