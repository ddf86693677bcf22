/* From a blueprint to a tape. The inputs are the n coordinates, the time, and late, the n rates. */
#include <string.h>

#include "lagrange/mechanism.h"
#include "lagrange/terms.h"

static size_t outputs_per_member(size_t n)
{
    return TL_POSE_OUTPUTS + 6 * (n + 1) + 6 * n;
}

static size_t output_count(const tl_blueprint *blueprint)
{
    size_t n = blueprint->coordinate_count;
    return blueprint->body_count * outputs_per_member(n) + n + 1 + blueprint->constraint_count * (n + 2);
}

/* The center of mass and the rotation. */
static void add_pose(const tl_world *world, tl_blueprint *blueprint, uint32_t member, tl_term *pose)
{
    tl_graph *graph = &blueprint->graph;
    const tl_term *rotation = blueprint->bodies[member].rotation;
    tl_vec3 center = world->bodies.items[blueprint->bodies[member].body].center_of_mass;
    tl_term arm[4] = {TL_TERM_ZERO};
    for (int axis = 0; axis < 3; axis++)
        arm[axis] = tl_term_constant(graph, tl_component(center, axis));
    tl_term inverse[4];
    tl_terms_inverse(graph, rotation, inverse);
    tl_terms_compose(graph, rotation, arm, arm);
    tl_terms_compose(graph, arm, inverse, arm);
    for (int axis = 0; axis < 3; axis++)
        pose[axis] = tl_term_add(graph, blueprint->bodies[member].position[axis], arm[axis]);
    memcpy(pose + 3, rotation, 4 * sizeof *pose);
}

/* From a pose's derivative: the velocity, and the spin in the body's frame, which is 2 q^-1 dq. */
static void add_column(tl_graph *graph, const tl_term *pose, const tl_term *derivative, tl_term *column)
{
    tl_term spin[4];
    tl_terms_inverse(graph, pose + 3, spin);
    tl_terms_compose(graph, spin, derivative + 3, spin);
    for (int axis = 0; axis < 3; axis++) {
        column[axis] = derivative[axis];
        column[3 + axis] = tl_term_add(graph, spin[axis], spin[axis]);
    }
}

/* Each derivative is one walk of the graph, so all the members' terms go through it together. */
static void add_member_outputs(const tl_world *world, tl_blueprint *blueprint, tl_term *outputs)
{
    tl_graph *graph = &blueprint->graph;
    uint32_t n = blueprint->coordinate_count;
    size_t count = blueprint->body_count;
    size_t stride = outputs_per_member(n);
    tl_term poses[TL_MAX_MECHANISM_BODIES * TL_POSE_OUTPUTS];
    tl_term speeds[TL_MAX_MECHANISM_BODIES * 6] = {TL_TERM_ZERO};
    tl_term derived[TL_MAX_MECHANISM_BODIES * TL_POSE_OUTPUTS];
    for (uint32_t k = 0; k < count; k++) {
        add_pose(world, blueprint, k, &poses[k * TL_POSE_OUTPUTS]);
        memcpy(&outputs[k * stride], &poses[k * TL_POSE_OUTPUTS], TL_POSE_OUTPUTS * sizeof *poses);
    }
    for (uint32_t i = 0; i <= n; i++) {
        tl_term rate = i < n ? tl_term_input(graph, n + 1 + i) : TL_TERM_ONE;
        tl_graph_partial(graph, i, poses, count * TL_POSE_OUTPUTS, derived);
        for (size_t k = 0; k < count; k++) {
            tl_term *column = &outputs[k * stride + TL_POSE_OUTPUTS + 6 * i];
            add_column(graph, &poses[k * TL_POSE_OUTPUTS], &derived[k * TL_POSE_OUTPUTS], column);
            for (size_t part = 0; part < 6; part++)
                speeds[6 * k + part] =
                    tl_term_add(graph, speeds[6 * k + part], tl_term_multiply(graph, column[part], rate));
        }
    }
    for (uint32_t i = 0; i < n; i++) {
        tl_graph_partial(graph, i, speeds, count * 6, derived);
        for (size_t k = 0; k < count; k++)
            memcpy(&outputs[k * stride + TL_POSE_OUTPUTS + 6 * (n + 1 + i)], &derived[6 * k], 6 * sizeof *derived);
    }
}

/* The potential and its n slopes, then each constraint and its n + 1. */
static void add_scalar_outputs(tl_blueprint *blueprint, tl_term *outputs)
{
    uint32_t n = blueprint->coordinate_count;
    uint32_t count = blueprint->constraint_count;
    tl_term scalars[1 + TL_MAX_CONSTRAINTS] = {blueprint->potential};
    memcpy(scalars + 1, blueprint->constraints, count * sizeof *scalars);
    for (uint32_t place = 0; place <= n + 1; place++) {
        tl_term derived[1 + TL_MAX_CONSTRAINTS];
        memcpy(derived, scalars, sizeof derived);
        if (place > 0)
            tl_graph_partial(&blueprint->graph, place - 1, scalars, 1 + count, derived);
        if (place <= n)
            outputs[place] = derived[0];
        for (uint32_t c = 0; c < count; c++)
            outputs[n + 1 + c * (n + 2) + place] = derived[1 + c];
    }
}

/* Hands out consecutive parts of one block. Without a block, it only measures. */
typedef struct carver {
    char *block;
    size_t used;
} carver;

static void *carve(carver *from, size_t bytes)
{
    size_t at = from->used;
    from->used += (bytes + sizeof(tl_twin) - 1) / sizeof(tl_twin) * sizeof(tl_twin);
    return from->block ? from->block + at : NULL;
}

#define CARVE(pointer, count) ((pointer) = carve(from, (count) * sizeof *(pointer)))

static void carve_arrays(tl_mechanism *mechanism, carver *from, const tl_member *members, const uint32_t *outputs,
                         size_t count)
{
    size_t n = mechanism->n;
    size_t m = mechanism->constraint_count;
    uint32_t *registers = carve(from, count * sizeof *registers);
    tl_twin6 *columns = carve(from, mechanism->member_count * (n + 1) * sizeof *columns);
    CARVE(mechanism->members, mechanism->member_count);
    CARVE(mechanism->registers, mechanism->tape.register_count);
    double **states[] = {&mechanism->values, &mechanism->rates, &mechanism->momenta};
    for (size_t i = 0; i < 3; i++)
        CARVE(*states[i], n);
    CARVE(mechanism->touches, 2 * n);
    CARVE(mechanism->trends, n);
    CARVE(mechanism->multipliers, m);
    CARVE(mechanism->forces, mechanism->member_count);
    const struct {
        tl_twin **array;
        size_t count;
    } twins[] = {
        {&mechanism->q, n},
        {&mechanism->expected, n},
        {&mechanism->p, n},
        {&mechanism->v, n},
        {&mechanism->mass, n * n},
        {&mechanism->mass_factor, n * n},
        {&mechanism->idle_momenta, n},
        {&mechanism->impulses, m},
        {&mechanism->gaps, m},
        {&mechanism->slopes, m * (n + 1)},
        {&mechanism->yields, m * n},
        {&mechanism->couplings, m * m},
        {&mechanism->coupling_factor, m * m},
        {&mechanism->drag, n * (n + 1)},
        {&mechanism->drag_factor, n * n},
    };
    for (size_t i = 0; i < sizeof twins / sizeof *twins; i++)
        CARVE(*twins[i].array, twins[i].count);
    CARVE(mechanism->carried, m + 3 * mechanism->member_count);
    tl_twin3 *drags = carve(from, mechanism->member_count * (n + 1) * sizeof *drags);
    if (!from->block)
        return;

    memcpy(registers, outputs, count * sizeof *registers);
    for (size_t k = 0; k < mechanism->member_count; k++) {
        mechanism->members[k] = members[k];
        mechanism->members[k].outputs = registers + k * outputs_per_member(n);
        mechanism->members[k].columns = columns + k * (n + 1);
        mechanism->members[k].drags = drags + k * (n + 1);
    }
    mechanism->potential_outputs = registers + mechanism->member_count * outputs_per_member(n);
    mechanism->constraint_outputs = mechanism->potential_outputs + n + 1;
}

/* Most bodies follow only some of the coordinates, and many never turn. */
static tl_member outline_member(const tl_blueprint *blueprint, uint32_t place, const tl_term *outputs)
{
    tl_member member = {.body = blueprint->bodies[place].body};
    const tl_term *columns = outputs + place * outputs_per_member(blueprint->coordinate_count) + TL_POSE_OUTPUTS;
    for (uint32_t part = 0; part < 6 * (blueprint->coordinate_count + 1); part++) {
        member.movers |= (uint64_t)(columns[part] != TL_TERM_ZERO) << part / 6;
        member.turns |= columns[part] != TL_TERM_ZERO && part % 6 >= 3;
    }
    return member;
}

static tl_mechanism *assemble(const tl_blueprint *blueprint, tl_term *outputs)
{
    uint32_t n = blueprint->coordinate_count;
    tl_member members[TL_MAX_MECHANISM_BODIES];
    for (uint32_t k = 0; k < blueprint->body_count; k++)
        members[k] = outline_member(blueprint, k, outputs);
    tl_mechanism *mechanism = tl_allocate_aligned(sizeof *mechanism);
    *mechanism = (tl_mechanism){
        .n = n,
        .member_count = blueprint->body_count,
        .constraint_count = blueprint->constraint_count,
        .one_sided = blueprint->one_sided,
        .ground = TL_NONE,
        .tape = tl_tape_compile(&blueprint->graph, 2 * n + 1, n + 1, outputs, output_count(blueprint)),
    };
    mechanism->tape.surface = blueprint->surface;
    carver measure = {0};
    carve_arrays(mechanism, &measure, members, outputs, output_count(blueprint));
    mechanism->memory = tl_allocate_aligned(measure.used);
    carve_arrays(mechanism, &(carver){mechanism->memory, 0}, members, outputs, output_count(blueprint));
    tl_tape_load_constants(&mechanism->tape, (double *)mechanism->registers, 2);
    return mechanism;
}

tl_mechanism *tl_mechanism_compile(const tl_world *world, tl_blueprint *blueprint)
{
    tl_term *outputs = tl_allocate_aligned(output_count(blueprint) * sizeof *outputs);
    add_member_outputs(world, blueprint, outputs);
    add_scalar_outputs(blueprint, outputs + blueprint->body_count * outputs_per_member(blueprint->coordinate_count));
    tl_mechanism *mechanism = blueprint->graph.overgrown ? NULL : assemble(blueprint, outputs);
    free(outputs);
    return mechanism;
}

void tl_mechanism_free(tl_mechanism *mechanism)
{
    tl_tape_free(&mechanism->tape);
    free(mechanism->memory);
    free(mechanism);
}
