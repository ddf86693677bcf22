#include "mechanisms.h"

#include <inttypes.h>

#include "grid.h"
#include "proto/fields.h"
#include "proto/json.h"
#include "query.pb-c.h"

static Tl__CoordinateState *write_coordinate(const tl_client_coordinate *coordinate, tl_pool *pool)
{
    Tl__CoordinateState *entry = tl_pool_message(pool, &tl__coordinate_state__descriptor);
    entry->name = (char *)coordinate->name;
    TL_GIVE(*entry, value, coordinate->value);
    TL_GIVE(*entry, rate, coordinate->rate);
    TL_GIVE(*entry, momentum, coordinate->momentum);
    return entry;
}

static Tl__PlacementState *write_placement(const tl_client_placement *placement, tl_pool *pool)
{
    Tl__PlacementState *entry = tl_pool_message(pool, &tl__placement_state__descriptor);
    entry->name = (char *)placement->body.name;
    TL_GIVE(*entry, id, placement->body.id);
    entry->n_constraint_force = 3;
    entry->constraint_force = (double *)placement->constraint_force;
    return entry;
}

static Tl__ConstraintState *write_constraint(const tl_client_constraint *constraint, tl_pool *pool)
{
    Tl__ConstraintState *entry = tl_pool_message(pool, &tl__constraint_state__descriptor);
    entry->name = (char *)constraint->name;
    TL_GIVE(*entry, multiplier, constraint->multiplier);
    return entry;
}

Tl__MechanismState *tl_write_mechanism(const tl_client_mechanism *mechanism, tl_pool *pool)
{
    Tl__MechanismState *state = tl_pool_message(pool, &tl__mechanism_state__descriptor);
    state->name = (char *)mechanism->name;
    state->has_frozen = state->frozen = mechanism->frozen;
    state->coordinates = tl_pool_allocate(pool, mechanism->coordinate_count, sizeof(Tl__CoordinateState *));
    for (size_t i = 0; i < mechanism->coordinate_count; i++)
        state->coordinates[state->n_coordinates++] = write_coordinate(&mechanism->coordinates[i], pool);
    state->bodies = tl_pool_allocate(pool, mechanism->body_count, sizeof(Tl__PlacementState *));
    for (size_t i = 0; i < mechanism->body_count; i++)
        state->bodies[state->n_bodies++] = write_placement(&mechanism->bodies[i], pool);
    state->constraints = tl_pool_allocate(pool, mechanism->constraint_count, sizeof(Tl__ConstraintState *));
    for (size_t i = 0; i < mechanism->constraint_count; i++)
        state->constraints[state->n_constraints++] = write_constraint(&mechanism->constraints[i], pool);
    return state;
}

static void print_json(const tl_client_answer *answer, uint64_t tick, FILE *out)
{
    tl_pool pool = {0};
    Tl__MechanismsLine line = TL__MECHANISMS_LINE__INIT;
    TL_GIVE(line, tick, tick);
    TL_GIVE(line, count, (uint32_t)answer->total);
    line.mechanisms = tl_pool_allocate(&pool, answer->mechanism_count, sizeof(Tl__MechanismState *));
    for (size_t i = 0; i < answer->mechanism_count; i++)
        line.mechanisms[line.n_mechanisms++] = tl_write_mechanism(&answer->mechanisms[i], &pool);
    tl_json_print(out, &line.base);
    putc('\n', out);
    tl_pool_free(&pool);
}

void tl_print_coordinates(const tl_client_answer *answer, FILE *out)
{
    if (answer->mechanism_count == 0)
        return;
    tl_grid grid = {.headings =
                        (const char *[]){"mechanism", "status", "coordinate", ">value", ">rate", ">momentum", NULL}};
    for (size_t i = 0; i < answer->mechanism_count; i++) {
        const tl_client_mechanism *mechanism = &answer->mechanisms[i];
        for (size_t j = 0; j < mechanism->coordinate_count; j++) {
            const tl_client_coordinate *coordinate = &mechanism->coordinates[j];
            tl_grid_text(&grid, mechanism->name);
            tl_grid_text(&grid, mechanism->frozen ? "frozen" : "live");
            tl_grid_text(&grid, coordinate->name);
            tl_grid_numbers(&grid, (double[]){coordinate->value, coordinate->rate, coordinate->momentum}, 3, 4);
        }
    }
    tl_grid_flush(&grid, out);
}

static void print_table(const tl_client_answer *answer, uint64_t tick, FILE *out)
{
    fprintf(out, "tick %" PRIu64 ", ", tick);
    if (answer->mechanism_count < answer->total)
        fprintf(out, "%zu of ", answer->mechanism_count);
    fprintf(out, "%zu %s\n", answer->total, answer->total == 1 ? "mechanism" : "mechanisms");
    tl_print_coordinates(answer, out);
}

void tl_print_mechanisms(const tl_client_event *event, bool json, FILE *out)
{
    (json ? print_json : print_table)(event->answer, event->tick, out);
}
