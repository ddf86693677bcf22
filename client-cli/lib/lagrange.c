#include "lagrange.h"

#include <string.h>

static void read_vector(double vector[3], const double *values, size_t count)
{
    if (count == 3)
        memcpy(vector, values, count * sizeof *values);
}

static tl_client_mechanism read_mechanism(const Tl__MechanismState *state, tl_event_queue *events)
{
    tl_client_coordinate *coordinates = tl_pool_allocate(&events->pool, state->n_coordinates, sizeof *coordinates);
    for (size_t i = 0; i < state->n_coordinates; i++) {
        const Tl__CoordinateState *entry = state->coordinates[i];
        coordinates[i] =
            (tl_client_coordinate){tl_events_keep(events, entry->name), entry->value, entry->rate, entry->momentum};
    }
    tl_client_placement *bodies = tl_pool_allocate(&events->pool, state->n_bodies, sizeof *bodies);
    for (size_t i = 0; i < state->n_bodies; i++) {
        const Tl__PlacementState *entry = state->bodies[i];
        bodies[i].body = (tl_client_found){entry->id, tl_events_keep(events, entry->name)};
        read_vector(bodies[i].constraint_force, entry->constraint_force, entry->n_constraint_force);
    }
    tl_client_constraint *constraints = tl_pool_allocate(&events->pool, state->n_constraints, sizeof *constraints);
    for (size_t i = 0; i < state->n_constraints; i++) {
        const Tl__ConstraintState *entry = state->constraints[i];
        constraints[i] = (tl_client_constraint){tl_events_keep(events, entry->name), entry->multiplier};
    }
    return (tl_client_mechanism){.name = tl_events_keep(events, state->name),
                                 .coordinates = coordinates,
                                 .bodies = bodies,
                                 .constraints = constraints,
                                 .coordinate_count = state->n_coordinates,
                                 .body_count = state->n_bodies,
                                 .constraint_count = state->n_constraints,
                                 .frozen = state->frozen};
}

const tl_client_mechanism *tl_keep_mechanism(const Tl__MechanismState *state, tl_event_queue *events)
{
    tl_client_mechanism *mechanism = tl_pool_allocate(&events->pool, 1, sizeof *mechanism);
    *mechanism = read_mechanism(state, events);
    return mechanism;
}

const tl_client_ride *tl_keep_ride(const Tl__RideState *state, tl_event_queue *events)
{
    tl_client_ride *ride = tl_pool_allocate(&events->pool, 1, sizeof *ride);
    *ride = (tl_client_ride){.on_ground = state->on_ground, .heading = state->heading};
    read_vector(ride->ground_force, state->ground_force, state->n_ground_force);
    return ride;
}

void tl_keep_mechanisms(tl_client_answer *answer, const Tl__FoundMechanisms *found, tl_event_queue *events)
{
    tl_client_mechanism *mechanisms = tl_pool_allocate(&events->pool, found->n_mechanisms, sizeof *mechanisms);
    for (size_t i = 0; i < found->n_mechanisms; i++)
        mechanisms[i] = read_mechanism(found->mechanisms[i], events);
    answer->mechanisms = mechanisms;
    answer->mechanism_count = found->n_mechanisms;
    answer->total = found->count;
}

static tl_client_potential read_potential(const Tl__Potential *message, tl_event_queue *events)
{
    tl_client_potential potential = {.on_charge = message->couples == TL__POTENTIAL__COUPLING__CHARGE};
    if (message->kind_case == TL__POTENTIAL__KIND_POINT_MASS) {
        potential.gm = message->point_mass->gm;
        read_vector(potential.position, message->point_mass->position, message->point_mass->n_position);
    } else {
        bool known = message->kind_case == TL__POTENTIAL__KIND_EXPRESSION;
        potential.expression = tl_events_keep(events, known ? message->expression : NULL);
    }
    return potential;
}

void tl_keep_field(tl_client_answer *answer, const Tl__Field *message, uint64_t tick, tl_event_queue *events)
{
    tl_client_parameter *parameters = tl_pool_allocate(&events->pool, message->n_parameters, sizeof *parameters);
    for (size_t i = 0; i < message->n_parameters; i++) {
        const Tl__Parameter *entry = message->parameters[i];
        parameters[i] = (tl_client_parameter){tl_events_keep(events, entry->name), entry->value};
    }
    tl_client_potential *potentials = tl_pool_allocate(&events->pool, message->n_potentials, sizeof *potentials);
    for (size_t i = 0; i < message->n_potentials; i++)
        potentials[i] = read_potential(message->potentials[i], events);

    tl_client_field *field = tl_pool_allocate(&events->pool, 1, sizeof *field);
    *field = (tl_client_field){.rate = message->rate,
                               .time = (double)tick / message->rate,
                               .parameters = parameters,
                               .potentials = potentials,
                               .parameter_count = message->n_parameters,
                               .potential_count = message->n_potentials};
    read_vector(field->gravity, message->gravity, message->n_gravity);
    if (message->body) {
        answer->body = (tl_client_found){message->body->id, tl_events_keep(events, message->body->name)};
        read_vector(field->center, message->body->center, message->body->n_center);
        field->charge_per_mass = message->body->charge_per_mass;
    }
    answer->field = field;
}
