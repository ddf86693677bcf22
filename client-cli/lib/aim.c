/* The physics' tl_aim, in the client's types. */
#include <stdlib.h>
#include <string.h>
#include <thrustline/physics/aim.h>

#include "proto/memory.h"
#include "thrustline/client.h"

_Static_assert(TL_MAX_AIM_STEPS == 100000, "the header and a reason state this limit");

static tl_point point_of(const double values[3])
{
    return (tl_point){values[0], values[1], values[2]};
}

static const tl_potential_def *define_potentials(const tl_client_field *field, tl_pool *pool)
{
    tl_parameter *parameters = tl_pool_allocate(pool, field->parameter_count, sizeof *parameters);
    for (size_t i = 0; i < field->parameter_count; i++)
        parameters[i] =
            (tl_parameter){field->parameters[i].name ? field->parameters[i].name : "", field->parameters[i].value};
    tl_potential_def *defs = tl_pool_allocate(pool, field->potential_count, sizeof *defs);
    for (size_t i = 0; i < field->potential_count; i++) {
        const tl_client_potential *potential = &field->potentials[i];
        defs[i] = (tl_potential_def){.expression = potential->expression,
                                     .parameters = {parameters, (uint32_t)field->parameter_count},
                                     .gm = potential->gm,
                                     .position = point_of(potential->position),
                                     .on_charge = potential->on_charge};
    }
    return defs;
}

static tl_client_flight flight_of(const tl_aim_result *result)
{
    tl_client_flight flight = {.velocity = {result->velocity.x, result->velocity.y, result->velocity.z},
                               .point_count = (size_t)result->steps + 1,
                               .action = result->action,
                               .reason = ""};
    flight.path = tl_allocate(flight.point_count, sizeof *flight.path);
    for (size_t i = 0; i < flight.point_count; i++)
        memcpy(flight.path[i], (double[]){result->path[i].x, result->path[i].y, result->path[i].z},
               sizeof *flight.path);
    return flight;
}

static const char *explain(tl_status status, const tl_aim_def *def)
{
    if (status == TL_NO_PATH)
        return "found no path that arrives in that time; try another time";
    if (!(def->duration > 0 && def->duration * def->rate <= TL_MAX_AIM_STEPS))
        return "a flight takes more than no time, and at most 100,000 ticks";
    return "an end of the flight is out of range, or the field is not one that this client can follow";
}

tl_client_aim_status tl_client_aim(const tl_client_field *field, const double from[3], const double to[3],
                                   double seconds, tl_client_flight *flight)
{
    if (!flight)
        return TL_CLIENT_BAD_AIM;
    if (!field || !from || !to || (field->parameter_count && !field->parameters) ||
        (field->potential_count && !field->potentials)) {
        *flight = (tl_client_flight){.reason = "the field, a list in it or an end of the flight is NULL"};
        return TL_CLIENT_BAD_AIM;
    }
    tl_pool pool = {0};
    tl_aim_def def = {.rate = field->rate,
                      .gravity = {(float)field->gravity[0], (float)field->gravity[1], (float)field->gravity[2]},
                      .potentials = define_potentials(field, &pool),
                      .potential_count = (uint32_t)field->potential_count,
                      .charge_per_mass = field->charge_per_mass,
                      .start_time = field->time,
                      .from = point_of(from),
                      .to = point_of(to),
                      .duration = seconds};
    tl_aim_result result;
    tl_status status = tl_aim(&def, &result);
    tl_pool_free(&pool);
    if (status != TL_OK) {
        *flight = (tl_client_flight){.reason = explain(status, &def)};
        return status == TL_NO_PATH ? TL_CLIENT_NO_PATH : TL_CLIENT_BAD_AIM;
    }
    *flight = flight_of(&result);
    free(result.path);
    return TL_CLIENT_AIMED;
}

void tl_client_free_flight(tl_client_flight *flight)
{
    if (!flight)
        return;
    free(flight->path);
    flight->path = NULL;
    flight->point_count = 0;
}
