/* The list of potentials, and what they do to one body at a time. */
#include "lagrange/field.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "math/precise.h"
#include "world/activity.h"

enum { CARRIES_ON_MASS = 1, CARRIES_ON_CHARGE = 2 };

static uint32_t kind_of(const tl_potential *potential)
{
    return potential->on_charge ? CARRIES_ON_CHARGE : CARRIES_ON_MASS;
}

static void review_potentials(tl_world *world)
{
    tl_field *field = &world->field;
    field->carried = field->timed = false;
    tl_array_each (potential, &field->potentials) {
        field->carried |= potential->carrier != TL_NONE;
        field->timed |= potential->timed;
        if (potential->carrier != TL_NONE)
            world->bodies.items[potential->carrier].carries |= kind_of(potential);
    }
    field->all_stale = true;
    for (uint32_t body = 0; body < world->bodies.count; body++)
        if (tl_slot_is_used(&world->body_slots, body))
            tl_wake(world, body);
}

tl_status tl_world_add_potential(tl_world *world, const tl_potential_def *def)
{
    uint32_t carrier = tl_world_find_body(world, def->carrier);
    if (carrier == TL_NONE && def->carrier.generation != 0)
        return TL_NOT_FOUND;
    tl_potential potential;
    if (world->field.potentials.count == TL_MAX_POTENTIALS || !tl_potential_compile(def, TL_SLOPE_OUTPUTS, &potential))
        return TL_INVALID;
    potential.carrier = carrier;
    *tl_array_add(&world->field.potentials) = potential;
    tl_array_each (worker, &world->workers)
        tl_array_reserve(&worker->registers, (size_t)potential.tape.register_count * TL_TAPE_WIDTH);
    review_potentials(world);
    return TL_OK;
}

void tl_field_note_change(tl_world *world, uint32_t body)
{
    tl_field *field = &world->field;
    if (field->carried || field->stale.count >= world->bodies.count)
        field->all_stale = true;
    else if (field->potentials.count > 0)
        tl_indices_add(&field->stale, body);
}

void tl_field_forget(tl_world *world, uint32_t body)
{
    tl_field *field = &world->field;
    field->all_stale |= field->carried;
    if (!world->bodies.items[body].carries)
        return;
    world->bodies.items[body].carries = 0;
    uint32_t kept = 0;
    tl_array_each (potential, &field->potentials) {
        if (potential->carrier == body)
            tl_tape_free(&potential->tape);
        else
            field->potentials.items[kept++] = *potential;
    }
    field->potentials.count = kept;
    review_potentials(world);
}

static bool can_be_pulled(const tl_body *body)
{
    return body->motion == TL_MOTION_DYNAMIC && !body->frozen;
}

double tl_field_coupling(const tl_world *world, const tl_potential *potential, uint32_t body)
{
    const tl_body *pulled = &world->bodies.items[body];
    if (body == potential->carrier || pulled->motion != TL_MOTION_DYNAMIC)
        return 0;
    double whole = potential->on_charge ? world->pulls.items[body].charge : pulled->mass;
    if (potential->carrier == TL_NONE || !(pulled->carries & kind_of(potential)))
        return whole;
    /* Each of two carriers would feel both the other's pull and the reaction to its own. */
    return can_be_pulled(pulled) && can_be_pulled(&world->bodies.items[potential->carrier]) ? whole / 2 : whole;
}

tl_twin3 tl_field_force(const tl_world *world, tl_worker *worker, uint32_t body, tl_twin3 center, tl_twin time)
{
    tl_twin *registers = (tl_twin *)worker->registers.items;
    tl_twin3 force = {0};
    tl_array_each (potential, &world->field.potentials) {
        if (potential->carrier == body) {
            force = tl_twin3_add_scaled(force, tl_twin3_at(potential->reaction), tl_twin_of(1));
            continue;
        }
        tl_twin3 origin = tl_twin3_add_scaled(tl_twin3_at(potential->origin), tl_twin3_of(potential->velocity),
                                              time - tl_world_time(world, 0));
        tl_twin_mask finite =
            tl_potential_run(potential, tl_twin3_add_scaled(center, origin, tl_twin_of(-1)), time, registers);
        tl_twin3 slope = {tl_potential_output(potential, registers, finite, 1),
                          tl_potential_output(potential, registers, finite, 2),
                          tl_potential_output(potential, registers, finite, 3)};
        force = tl_twin3_add_scaled(force, slope, tl_twin_of(-tl_field_coupling(world, potential, body)));
    }
    return force;
}

static double energy_in(const tl_world *world, const tl_potential *potential)
{
    tl_twin *registers = tl_allocate_aligned(potential->tape.register_count * sizeof *registers);
    tl_point origin =
        potential->carrier == TL_NONE ? potential->origin : world->places.items[potential->carrier].center;
    double energy = 0;
    for (uint32_t body = 0; body < world->bodies.count; body++) {
        if (!tl_slot_is_used(&world->body_slots, body))
            continue;
        tl_twin3 place = tl_twin3_at(tl_precise_sub(world->places.items[body].center, origin));
        tl_twin_mask finite = tl_potential_run(potential, place, tl_twin_of(tl_world_time(world, 0)), registers);
        double sum = energy + tl_field_coupling(world, potential, body) *
                                  tl_potential_output(potential, registers, finite, 0)[0];
        energy = isfinite(sum * TL_MAX_POTENTIALS) ? sum : energy;
    }
    free(registers);
    return energy;
}

double tl_field_energy(const tl_world *world)
{
    double energy = 0;
    tl_array_each (potential, &world->field.potentials)
        energy += energy_in(world, potential);
    return energy;
}

uint64_t tl_field_hash(const tl_world *world, uint64_t seed)
{
    tl_array_each (potential, &world->field.potentials) {
        uint32_t labels[] = {potential->carrier, potential->on_charge, potential->outputs[0]};
        seed = XXH3_64bits_withSeed(labels, sizeof labels, tl_tape_hash(&potential->tape, seed));
        if (potential->carrier == TL_NONE)
            seed = XXH3_64bits_withSeed(&potential->origin, sizeof potential->origin, seed);
    }
    return seed;
}

void tl_field_free(tl_field *field)
{
    tl_array_each (potential, &field->potentials)
        tl_tape_free(&potential->tape);
    tl_array_free(&field->potentials);
    tl_array_free(&field->stale);
}
