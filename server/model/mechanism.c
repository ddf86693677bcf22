/* A mechanism's keys, checked and turned into the physics' definition. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "internal.h"

static bool check_count(const char *key, size_t count, size_t least, size_t most, tl_error *error)
{
    return (count >= least && count <= most) ||
           tl_fail_at(error, key, "there are %zu; there must be from %zu to %zu", count, least, most);
}

static bool plan_coordinate(const Tl__Coordinate *coordinate, const tl_vocabulary *before, tl_coordinate_def *def,
                            tl_error *error)
{
    if (!tl_check_variable_name(coordinate->name, error))
        return false;
    if (tl_is_parameter(before->parameters, coordinate->name))
        return tl_fail_at(error, "name", "\"%s\" is already the name of a parameter", coordinate->name);
    for (uint32_t i = 0; i < before->variable_count; i++)
        if (strcmp(before->variables[i], coordinate->name) == 0)
            return tl_fail_at(error, "name", "\"%s\" is repeated", coordinate->name);
    *def = (tl_coordinate_def){coordinate->name, coordinate->value, coordinate->rate};
    return tl_check_range("value", coordinate->value, -TL_MAX_BOUND, TL_MAX_BOUND, error) &&
           tl_check_range("rate", coordinate->rate, -TL_MAX_SPEED, TL_MAX_SPEED, error);
}

static bool plan_turn(const Tl__Turn *turn, const tl_vocabulary *known, tl_turn_def *def, tl_error *error)
{
    tl_vec3 rounded;
    if (!tl_check_direction("axis", TL_LIST(turn, axis), &rounded, error))
        return false;
    /* The physics normalizes it in doubles, which takes a length whose square is in range. */
    const double *axis = turn->axis;
    double largest = fmax(fabs(axis[0]), fmax(fabs(axis[1]), fabs(axis[2])));
    *def = (tl_turn_def){{axis[0] / largest, axis[1] / largest, axis[2] / largest}, turn->angle};
    return tl_check_expression("angle", turn->angle, known, error);
}

static bool plan_position(const Tl__Placement *placement, const tl_vocabulary *known, tl_placement_def *def,
                          tl_error *error)
{
    if (placement->n_position == 0) {
        def->position[0] = def->position[1] = def->position[2] = NULL;
        return true;
    }
    /* These come before the count, which is wrong when YAML has cut an expression at its comma. */
    for (size_t i = 0; i < 3 && i < placement->n_position; i++) {
        def->position[i] = placement->position[i];
        if (!tl_check_expression("", def->position[i], known, error))
            return tl_fail_within(error, "position[%zu]", i);
    }
    if (placement->n_position != 3)
        return tl_fail_at(error, "position", "expected 3 expressions, [x, y, z], not %zu", placement->n_position);
    return true;
}

static bool plan_placement(const Tl__Placement *placement, const tl_vocabulary *known, tl_pool *pool,
                           tl_placement_def *def, tl_error *error)
{
    if (!plan_position(placement, known, def, error) ||
        !check_count("turns", placement->n_turns, 0, TL_MAX_TURNS, error))
        return false;
    tl_turn_def *turns = tl_pool_allocate(pool, placement->n_turns, sizeof *turns);
    for (size_t i = 0; i < placement->n_turns; i++)
        if (!plan_turn(placement->turns[i], known, &turns[i], error))
            return tl_fail_within(error, "turns[%zu]", i);
    def->turns = turns;
    def->turn_count = (uint32_t)placement->n_turns;
    return true;
}

static bool plan_constraint(Tl__Constraint *const *constraints, size_t index, const tl_vocabulary *known,
                            tl_constraint_def *def, tl_error *error)
{
    const Tl__Constraint *constraint = constraints[index];
    for (size_t i = 0; i < index && constraint->name[0]; i++)
        if (strcmp(constraints[i]->name, constraint->name) == 0)
            return tl_fail_at(error, "name", "\"%.255s\" is repeated", constraint->name);
    *def = (tl_constraint_def){constraint->expression, constraint->one_sided};
    return tl_check_name(constraint->name, error) &&
           tl_check_expression("expression", constraint->expression, known, error);
}

bool tl_plan_mechanism(const Tl__Mechanism *mechanism, tl_parameters parameters, tl_pool *pool, tl_mechanism_plan *plan,
                       tl_error *error)
{
    if (!tl_check_name(mechanism->name, error) ||
        !check_count("coordinates", mechanism->n_coordinates, 1, TL_MAX_COORDINATES, error) ||
        !check_count("bodies", mechanism->n_bodies, 1, TL_MAX_MECHANISM_BODIES, error) ||
        !check_count("constraints", mechanism->n_constraints, 0, TL_MAX_CONSTRAINTS, error))
        return false;
    plan->def = (tl_mechanism_def){.coordinates = plan->coordinates,
                                   .coordinate_count = (uint32_t)mechanism->n_coordinates,
                                   .bodies = plan->bodies,
                                   .body_count = (uint32_t)mechanism->n_bodies,
                                   .constraints = plan->constraints,
                                   .constraint_count = (uint32_t)mechanism->n_constraints,
                                   .potential = mechanism->potential,
                                   .parameters = parameters};
    const char *variables[TL_MAX_COORDINATES + 1] = {"t"};
    tl_vocabulary known = {parameters, variables, 1};
    for (size_t i = 0; i < mechanism->n_coordinates; i++) {
        if (!plan_coordinate(mechanism->coordinates[i], &known, &plan->coordinates[i], error))
            return tl_fail_within(error, "coordinates[%zu]", i);
        variables[known.variable_count++] = mechanism->coordinates[i]->name;
    }
    for (size_t i = 0; i < mechanism->n_bodies; i++)
        if (!plan_placement(mechanism->bodies[i], &known, pool, &plan->bodies[i], error))
            return tl_fail_within(error, "bodies[%zu]", i);
    for (size_t i = 0; i < mechanism->n_constraints; i++)
        if (!plan_constraint(mechanism->constraints, i, &known, &plan->constraints[i], error))
            return tl_fail_within(error, "constraints[%zu]", i);
    return !mechanism->potential || tl_check_expression("potential", mechanism->potential, &known, error);
}

/* One without a name goes by its expression. */
static const char *label_of(const Tl__Constraint *constraint)
{
    return constraint->name[0] ? constraint->name : constraint->expression;
}

bool tl_refuse_mechanism(const Tl__Mechanism *mechanism, tl_mechanism_fault fault, tl_error *error)
{
    switch (fault.kind) {
    case TL_FAULT_BODY:
        tl_fail(error, "the place of \"%s\", or its slope, is not finite at the start",
                mechanism->bodies[fault.index]->body);
        return tl_fail_within(error, "bodies[%u]", fault.index);
    case TL_FAULT_COORDINATE:
        tl_fail(error,
                "the coordinate \"%s\" moves no mass at the start%s; use it in a body's position or turns, or "
                "start from other values",
                mechanism->coordinates[fault.index]->name, fault.index > 0 ? ", or only as the others do" : "");
        return tl_fail_within(error, "coordinates[%u]", fault.index);
    case TL_FAULT_POTENTIAL:
        return tl_fail_at(error, "potential", "\"%.200s\", or its slope, is not finite at the start",
                          mechanism->potential);
    case TL_FAULT_CONSTRAINT:
        tl_fail(error, "the constraint \"%.200s\" cannot be met from the starting values",
                label_of(mechanism->constraints[fault.index]));
        return tl_fail_within(error, "constraints[%u]", fault.index);
    case TL_FAULT_CONTRADICTION:
        tl_fail(error, "the constraints \"%.200s\" and \"%.200s\" contradict each other at the start",
                label_of(mechanism->constraints[fault.other]), label_of(mechanism->constraints[fault.index]));
        return tl_fail_within(error, "constraints[%u]", fault.index);
    default:
        return tl_fail(
            error,
            "its expressions and their derivatives have more than %d terms, or it starts with a motion out of range",
            TL_MAX_TERMS);
    }
}
