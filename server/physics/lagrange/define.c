/* From a mechanism's definition to a running one. */
#include <string.h>

#include "lagrange/mechanism.h"
#include "lagrange/terms.h"

static bool fail(tl_mechanism_fault *fault, tl_mechanism_fault_kind kind, uint32_t index)
{
    *fault = (tl_mechanism_fault){kind, index, index};
    return false;
}

static bool is_within_limits(const tl_mechanism_def *def)
{
    bool valid = def->coordinate_count >= 1 && def->coordinate_count <= TL_MAX_COORDINATES && def->body_count >= 1 &&
                 def->body_count <= TL_MAX_MECHANISM_BODIES && def->constraint_count <= TL_MAX_CONSTRAINTS;
    for (uint32_t i = 0; valid && i < def->coordinate_count; i++) {
        const tl_coordinate_def *coordinate = &def->coordinates[i];
        valid = coordinate->name && tl_is_expression_name(coordinate->name) && strcmp(coordinate->name, "t") != 0 &&
                isfinite(coordinate->value) && isfinite(coordinate->rate);
    }
    return valid;
}

static bool can_place(const tl_world *world, const tl_mechanism_def *def, uint32_t place)
{
    const tl_placement_def *placement = &def->bodies[place];
    bool valid = tl_can_join_mechanism(world, placement->body) && placement->turn_count <= TL_MAX_TURNS;
    for (uint32_t i = 0; valid && i < place; i++)
        valid = def->bodies[i].body.index != placement->body.index;
    for (uint32_t i = 0; valid && i < placement->turn_count; i++)
        valid = tl_is_direction(tl_offset((tl_point){0}, placement->turns[i].axis));
    return valid;
}

static bool parse_placement(const tl_placement_def *placement, const tl_scope *scope, tl_graph *graph,
                            tl_term *position, tl_term *rotation)
{
    tl_expression_error error;
    bool parsed = true;
    for (int axis = 0; axis < 3; axis++)
        parsed = parsed && tl_graph_parse(graph, placement->position[axis], scope, &position[axis], &error);
    rotation[3] = TL_TERM_ONE;
    for (uint32_t i = 0; parsed && i < placement->turn_count; i++) {
        tl_term angle = TL_TERM_ZERO;
        parsed = tl_graph_parse(graph, placement->turns[i].angle, scope, &angle, &error);
        tl_terms_turn(graph, rotation, placement->turns[i].axis, angle);
    }
    return parsed;
}

static bool parse(const tl_mechanism_def *def, tl_blueprint *blueprint)
{
    tl_graph *graph = &blueprint->graph;
    const char *names[TL_MAX_COORDINATES + 1];
    tl_term inputs[TL_MAX_COORDINATES + 1];
    for (uint32_t i = 0; i <= def->coordinate_count; i++) {
        names[i] = i < def->coordinate_count ? def->coordinates[i].name : "t";
        inputs[i] = tl_term_input(graph, i);
    }
    tl_scope scope = {def->parameters, names, inputs, def->coordinate_count + 1};
    tl_expression_error error;
    bool parsed = !def->potential || tl_graph_parse(graph, def->potential, &scope, &blueprint->potential, &error);
    for (uint32_t k = 0; parsed && k < def->body_count; k++) {
        blueprint->bodies[k].body = def->bodies[k].body.index;
        parsed = parse_placement(&def->bodies[k], &scope, graph, blueprint->bodies[k].position,
                                 blueprint->bodies[k].rotation);
    }
    for (uint32_t c = 0; parsed && c < def->constraint_count; c++) {
        blueprint->one_sided |= (uint32_t)def->constraints[c].one_sided << c;
        parsed = tl_graph_parse(graph, def->constraints[c].expression, &scope, &blueprint->constraints[c], &error);
    }
    return parsed;
}

static bool check(const tl_world *world, const tl_mechanism_def *def, tl_mechanism_fault *fault)
{
    if (!is_within_limits(def))
        return fail(fault, TL_FAULT_LIMIT, 0);
    for (uint32_t k = 0; k < def->body_count; k++)
        if (!can_place(world, def, k))
            return fail(fault, TL_FAULT_BODY, k);
    return true;
}

static tl_mechanism *compile(const tl_world *world, const tl_mechanism_def *def, tl_mechanism_fault *fault)
{
    tl_blueprint blueprint = {.coordinate_count = def->coordinate_count,
                              .body_count = def->body_count,
                              .constraint_count = def->constraint_count};
    tl_graph_init(&blueprint.graph);
    bool parsed = parse(def, &blueprint);
    tl_mechanism *mechanism = parsed ? tl_mechanism_compile(world, &blueprint) : NULL;
    tl_graph_free(&blueprint.graph);
    if (!mechanism)
        fail(fault, parsed ? TL_FAULT_LIMIT : TL_FAULT_EXPRESSION, 0);
    return mechanism;
}

static bool are_finite(const tl_mechanism *mechanism, const uint32_t *outputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(mechanism->registers[outputs[i]][0]))
            return false;
    return true;
}

static bool check_expressions(const tl_mechanism *mechanism, tl_mechanism_fault *fault)
{
    size_t n = mechanism->n;
    for (uint32_t k = 0; k < mechanism->member_count; k++)
        if (!are_finite(mechanism, mechanism->members[k].outputs, TL_POSE_OUTPUTS + 6 * (n + 1)))
            return fail(fault, TL_FAULT_BODY, k);
    for (uint32_t c = 0; c < mechanism->constraint_count; c++)
        if (!are_finite(mechanism, mechanism->constraint_outputs + c * (n + 2), n + 2))
            return fail(fault, TL_FAULT_CONSTRAINT, c);
    return are_finite(mechanism, mechanism->potential_outputs, n + 1) || fail(fault, TL_FAULT_POTENTIAL, 0);
}

static bool can_meet(const tl_world *world, tl_mechanism *mechanism, uint32_t ignored)
{
    mechanism->ignored = ignored;
    tl_mechanism_resume(world, mechanism);
    bool met = tl_settle_values(mechanism, tl_world_time(world, 0));
    mechanism->ignored = 0;
    return met;
}

/* Finds the first constraint that cannot be met with those before it, and the first of those that it takes to fail. */
static bool blame_constraints(const tl_world *world, tl_mechanism *mechanism, tl_mechanism_fault *fault)
{
    uint32_t last = 0;
    while (last + 1 < mechanism->constraint_count && can_meet(world, mechanism, UINT32_MAX << (last + 1)))
        last++;
    fail(fault, TL_FAULT_CONSTRAINT, last);
    for (uint32_t before = 0; before < last && can_meet(world, mechanism, UINT32_MAX << before & ~(1U << last));
         before++)
        *fault = (tl_mechanism_fault){TL_FAULT_CONTRADICTION, last, before};
    return false;
}

/* Places the bodies. On failure nothing has changed. */
static bool start(tl_world *world, tl_mechanism *mechanism, tl_mechanism_fault *fault)
{
    uint32_t idle = tl_mechanism_resume(world, mechanism);
    if (!check_expressions(mechanism, fault))
        return false;
    if (idle != TL_NONE)
        return fail(fault, TL_FAULT_COORDINATE, idle);
    if (!tl_settle_values(mechanism, tl_world_time(world, 0)))
        return blame_constraints(world, mechanism, fault);
    tl_settle_rates(mechanism);
    if (!tl_mechanism_conclude(mechanism, 0))
        return fail(fault, TL_FAULT_LIMIT, 0);
    tl_mechanism_place(world, mechanism);
    return true;
}

tl_status tl_mechanism_create(tl_world *world, const tl_mechanism_def *def, tl_mechanism_id *mechanism,
                              tl_mechanism_fault *fault)
{
    uint32_t index = tl_slot_choose(&world->mechanism_slots, def->id.index, def->id.generation);
    fail(fault, TL_FAULT_LIMIT, 0);
    tl_mechanism *made = index != TL_NONE && check(world, def, fault) ? compile(world, def, fault) : NULL;
    if (!made)
        return TL_INVALID;
    for (uint32_t i = 0; i < made->n; i++) {
        made->values[i] = def->coordinates[i].value;
        made->rates[i] = def->coordinates[i].rate;
    }
    if (!def->was_frozen && !start(world, made, fault)) {
        tl_mechanism_free(made);
        return TL_INVALID;
    }
    *mechanism = tl_mechanism_adopt(world, made, index, def->id.generation);
    tl_mechanism_engage(world, index, true);
    return TL_OK;
}
