/* Runs the potentials across lanes of bodies. */
#include "kernels/kernels.h"
#include "lagrange/field.h"
#include "lagrange/mechanisms.h"
#include "math/precise.h"

enum { BODIES_PER_PIECE = 512 };

typedef struct pass {
    const uint32_t *bodies;
    double time;
    float kick; /* For how long the change of a pull acts. */
} pass;

typedef struct block {
    const uint32_t *bodies;
    uint32_t count;
    double centers[3][TL_TAPE_WIDTH], pulls[3][TL_TAPE_WIDTH];
} block;

static void run_potential(const tl_world *world, const tl_potential *potential, const block *lanes, double time,
                          double *registers)
{
    const double origin[] = {potential->origin.x, potential->origin.y, potential->origin.z};
    for (size_t axis = 0; axis < 3; axis++)
        for (size_t lane = 0; lane < TL_TAPE_WIDTH; lane++)
            registers[axis * TL_TAPE_WIDTH + lane] = lanes->centers[axis][lane] - origin[axis];
    for (size_t lane = 0; lane < TL_TAPE_WIDTH; lane++)
        registers[(size_t)3 * TL_TAPE_WIDTH + lane] = time;
    tl_tape_load_constants(&potential->tape, registers, TL_TAPE_WIDTH);
    world->kernels->run_tape(&potential->tape, registers);
}

static void add_pulls(const tl_world *world, tl_potential *potential, block *lanes, const double *registers)
{
    const double *outputs[TL_SLOPE_OUTPUTS];
    for (size_t i = 0; i < TL_SLOPE_OUTPUTS; i++)
        outputs[i] = registers + (size_t)potential->outputs[i] * TL_TAPE_WIDTH;
    bool same_for_all = !potential->on_charge && potential->carrier == TL_NONE;
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        tl_point slope = {outputs[1][lane], outputs[2][lane], outputs[3][lane]};
        if (0 * outputs[0][lane] + 0 * slope.x + 0 * slope.y + 0 * slope.z != 0)
            continue;
        if (!same_for_all) {
            double coupling = tl_field_coupling(world, potential, lanes->bodies[lane]);
            if (coupling == 0)
                continue;
            if (potential->carrier != TL_NONE)
                potential->reaction = tl_precise_add_scaled(potential->reaction, slope, coupling);
            slope = tl_precise_scale(slope, coupling / world->bodies.items[lanes->bodies[lane]].mass);
        }
        lanes->pulls[0][lane] -= slope.x;
        lanes->pulls[1][lane] -= slope.y;
        lanes->pulls[2][lane] -= slope.z;
    }
}

/* A kick past the greatest speed is left out: a pull so strong freezes the body as the next step begins. */
TL_INLINE void change_pull(tl_world *world, uint32_t body, tl_vec3 pull, float kick)
{
    tl_vec3 before = tl_add(world->def.gravity, world->pulls.items[body].acceleration);
    world->pulls.items[body].acceleration = pull;
    if (kick == 0 || world->nodes.items[body].mechanism != TL_NONE)
        return;
    tl_vec3 inverse_mass = world->dynamics.items[body].inverse_mass;
    tl_vec3 spans = {inverse_mass.x > 0 ? kick : 0, inverse_mass.y > 0 ? kick : 0, inverse_mass.z > 0 ? kick : 0};
    /* The old kick is taken back and the new one given. Their difference is so small that it would round the same way
     * step after step, and an orbit would decay. */
    tl_vec3 velocity = tl_sub(world->speeds.items[body].velocity, tl_times(before, spans));
    velocity = tl_add(velocity, tl_times(tl_add(world->def.gravity, pull), spans));
    if (tl_within(velocity, TL_MAX_SPEED))
        world->speeds.items[body].velocity = velocity;
}

static void pull_some(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    const pass *work = context;
    for (; first < end; first += TL_TAPE_WIDTH) {
        block lanes;
        lanes.bodies = work->bodies + first;
        lanes.count = end - first < TL_TAPE_WIDTH ? end - first : TL_TAPE_WIDTH;
        for (uint32_t lane = 0; lane < TL_TAPE_WIDTH; lane++) {
            tl_point center = world->places.items[lanes.bodies[lane < lanes.count ? lane : 0]].center;
            lanes.centers[0][lane] = center.x;
            lanes.centers[1][lane] = center.y;
            lanes.centers[2][lane] = center.z;
            lanes.pulls[0][lane] = lanes.pulls[1][lane] = lanes.pulls[2][lane] = 0;
        }
        tl_array_each (potential, &world->field.potentials) {
            run_potential(world, potential, &lanes, work->time, worker->registers.items);
            add_pulls(world, potential, &lanes, worker->registers.items);
        }
        for (uint32_t lane = 0; lane < lanes.count; lane++) {
            tl_point pull = {lanes.pulls[0][lane], lanes.pulls[1][lane], lanes.pulls[2][lane]};
            change_pull(world, lanes.bodies[lane], tl_narrow(pull), work->kick);
        }
    }
}

static bool is_pulled(const tl_world *world, uint32_t body)
{
    return tl_slot_is_used(&world->body_slots, body) && tl_world_is_dynamic(world, body) &&
           !world->bodies.items[body].frozen;
}

/* A mechanism has felt the old reaction through the whole step, so half of that is exchanged for the new one. */
static void pull_carrier(tl_world *world, const tl_potential *potential, tl_point old_reaction, float kick)
{
    uint32_t carrier = potential->carrier;
    tl_vec3 reaction = tl_narrow(tl_precise_scale(potential->reaction, 1.0 / world->bodies.items[carrier].mass));
    change_pull(world, carrier, tl_add(world->pulls.items[carrier].acceleration, reaction), kick);
    if (kick > 0 && world->nodes.items[carrier].mechanism != TL_NONE)
        tl_mechanism_nudge(world, carrier, tl_precise_scale(tl_precise_sub(potential->reaction, old_reaction), kick));
}

/* The reactions are sums, so with carriers one thread takes the bodies in the order of their indices. */
static void pull_all(tl_world *world, double time, float kick)
{
    tl_field *field = &world->field;
    field->stale.count = 0;
    for (uint32_t body = 0; body < world->bodies.count; body++)
        if (is_pulled(world, body))
            tl_indices_add(&field->stale, body);
    tl_point old_reactions[TL_MAX_POTENTIALS] = {0};
    tl_array_each (potential, &field->potentials) {
        old_reactions[potential - field->potentials.items] = potential->reaction;
        potential->reaction = (tl_point){0};
        if (potential->carrier != TL_NONE)
            potential->origin = world->places.items[potential->carrier].center;
    }
    pull_some(world, world->workers.items, &(pass){field->stale.items, time, kick}, 0, field->stale.count);
    field->stale.count = 0;
    tl_array_each (potential, &field->potentials)
        if (potential->carrier != TL_NONE && is_pulled(world, potential->carrier))
            pull_carrier(world, potential, old_reactions[potential - field->potentials.items], kick);
}

void tl_field_begin_step(tl_world *world)
{
    tl_field *field = &world->field;
    if (field->potentials.count == 0)
        return;
    double time = tl_world_time(world, 0);
    if (field->all_stale)
        pull_all(world, time, 0);
    else
        pull_some(world, world->workers.items, &(pass){field->stale.items, time, 0}, 0, field->stale.count);
    field->all_stale = false;
    field->stale.count = 0;
    tl_array_each (potential, &field->potentials)
        if (potential->carrier != TL_NONE)
            potential->velocity = world->speeds.items[potential->carrier].velocity;
}

void tl_field_end_step(tl_world *world)
{
    if (world->field.potentials.count == 0)
        return;
    pass work = {world->awake.items, tl_world_time(world, 1), world->dt / 2};
    if (world->field.carried)
        pull_all(world, work.time, work.kick);
    else
        tl_world_spread(world, world->awake.count, BODIES_PER_PIECE, pull_some, &work);
}
