/* Gauss-Seidel passes over contact rows. */
#include "kernels/contact.h"

/* An overlapping row loses LEAK of its impulse in each substep, and asks for CORRECTION of its overlap back. Together
 * they make a stiff spring. The slowest modes of a stack are stable only while CORRECTION is under twice LEAK. */
#define LEAK 0.06F
#define CORRECTION 0.09F

/* Deep overlaps are undone no faster than this (m/s), and leave no speed behind. */
#define MOST_PUSH_SPEED 2.0F

/* The state of one bundle's pass along the normal. */
typedef struct pass {
    tlw_couple couple;
    tlw_float parting, yield; /* Of the centers. */
    tlw_float change, pressed, twist_limit;
} pass;

TL_INLINE pass begin_pass(const tl_batch *batch, const tlw_contacts *contacts)
{
    pass state = {.couple = tlw_load_couple(batch, contacts)};
    state.parting = tlw_parting(contacts->normal, &state.couple);
    state.yield = tlw_linear_yield(contacts, contacts->normal, contacts->normal);
    return state;
}

TL_INLINE tlw_float row_speed(const pass *state, const tlw_point_row *row)
{
    return state->parting + tlw_turning(&row->levers, &state->couple);
}

/* `applied` is the impulse that the bodies have felt from this row so far. */
TL_INLINE void set_impulse(pass *state, tlw_point_row *row, tlw_float applied, tlw_float impulse)
{
    impulse = tlw_max(impulse, TLW_ZERO);
    tlw_float change = impulse - applied;
    row->impulse = impulse;
    tlw_apply_turn(&row->levers, change, &state->couple);
    state->parting += state->yield * change;
    state->change += change;
    state->pressed += impulse;
    state->twist_limit += impulse * row->twist_arm;
}

TL_INLINE void solve_friction(tlw_contacts *contacts, uint32_t points, bool top_up, pass *state)
{
    tlw_couple *couple = &state->couple;
    tlw_vec3 applied = top_up ? tlw_add(contacts->grip, contacts->initial_grip) : contacts->grip;
    if (points > 1) {
        tlw_float limit = contacts->friction * state->twist_limit;
        tlw_float twist = applied.z - contacts->twist_mass * tlw_turning(&contacts->twist_levers, couple);
        contacts->grip.z = tlw_clamp(twist, -limit, limit);
        tlw_apply_turn(&contacts->twist_levers, contacts->grip.z - applied.z, couple);
    }
    tlw_float first = applied.x - contacts->slide_mass * (tlw_parting(contacts->tangents[0], couple) +
                                                          tlw_turning(&contacts->slide_levers[0], couple));
    tlw_float second = applied.y - contacts->slide_mass * (tlw_parting(contacts->tangents[1], couple) +
                                                           tlw_turning(&contacts->slide_levers[1], couple));
    tlw_float limit = contacts->friction * state->pressed;
    tlw_float share = tlw_min(limit / (tlw_sqrt(first * first + second * second) + 1e-30F), tlw_splat(1));
    contacts->grip.x = first * share;
    contacts->grip.y = second * share;
    tlw_apply_slide(contacts, contacts->grip.x - applied.x, contacts->grip.y - applied.y, couple);
}

TL_INLINE void end_pass(const tl_batch *batch, tlw_contacts *contacts, uint32_t points, bool top_up, pass *state)
{
    tlw_apply_push(contacts, tlw_scale(contacts->normal, state->change), &state->couple);
    solve_friction(contacts, points, top_up, state);
    tlw_store_couple(batch, contacts, &state->couple);
}

/* A point that is still apart may close its gap in this substep, and no more. */
TL_INLINE void correct(const tl_batch *batch, tlw_contacts *contacts, uint32_t points)
{
    bool top_up = tl_tops_up_before_kick(batch);
    float rate = 1 / batch->span;
    tlw_float leak = tlw_splat(batch->substep == 0 ? 2 * LEAK : LEAK);
    pass state = begin_pass(batch, contacts);
    for (tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++) {
        tlw_float applied = top_up ? row->impulse + row->initial : row->impulse;
        tlw_mask apart = row->separation > 0;
        tlw_float bias = tlw_pick(apart, row->separation * rate,
                                  tlw_max(row->separation * (CORRECTION * rate), tlw_splat(-MOST_PUSH_SPEED)));
        tlw_float kept = applied - tlw_when(~apart, applied * leak) - row->mass * bias;
        set_impulse(&state, row, applied, kept - row->mass * row_speed(&state, row));
    }
    end_pass(batch, contacts, points, top_up, &state);
}

/* A point that is apart and did not push is left alone. Slowing it now would lose the speed of its impact. */
TL_INLINE void relax(const tl_batch *batch, tlw_contacts *contacts, uint32_t points)
{
    bool top_up = tl_tops_up_after_drift(batch);
    float rate = 1 / batch->span;
    tlw_couple moved = {tlw_load_displacement(batch, &contacts->a), tlw_load_displacement(batch, &contacts->b)};
    tlw_float parted = tlw_parting(contacts->normal, &moved);
    for (tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++)
        row->separation = row->first_separation + parted + tlw_turning(&row->levers, &moved);

    pass state = begin_pass(batch, contacts);
    for (tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++) {
        tlw_float applied = top_up ? row->impulse + row->initial : row->impulse;
        tlw_mask engaged = (row->impulse > 0) | (row->separation <= 0);
        tlw_float kept = applied - row->mass * (tlw_max(row->separation, TLW_ZERO) * rate);
        set_impulse(&state, row, applied, tlw_when(engaged, kept - row->mass * row_speed(&state, row)));
        row->total += row->impulse;
    }
    end_pass(batch, contacts, points, top_up, &state);
}

/* The last pass's impulses stand for a substep and a half. */
static void store(tl_world *world, const tl_batch *batch, tlw_cursor at)
{
    const tlw_contacts *contacts = at.contacts;
    tlw_float rate = tlw_splat(1 / (1.5F * batch->span));
    tlw_float forces[TL_MAX_POINTS] = {0};
    tlw_float total = TLW_ZERO;
    tlw_float load = TLW_ZERO;
    for (uint32_t i = 0; i < at.items->points; i++) {
        forces[i] = contacts->rows[i].impulse * rate;
        total += contacts->rows[i].total;
        load += forces[i];
    }
    load *= tlw_linear_yield(contacts, contacts->normal, contacts->normal);
    tlw_indices index = tlw_as_indices(tlw_load_items(at).z);
    tlw_vec3 friction = tlw_scale(tlw_along_tangents(contacts, contacts->grip.x, contacts->grip.y), rate);
    tlw_scatter_field(world->contacts, index, forces,
                      tlw_plain_zeros((tlw_quat){forces[0], forces[1], forces[2], forces[3]}));
    tlw_scatter_field(world->contacts, index, friction_force,
                      tlw_plain_zeros(tlw_quaternion(friction, contacts->grip.z * rate)));
    for (uint32_t lane = 0; lane < tlw_live((uint32_t)at.remaining); lane++) {
        tl_contact *contact = &world->contacts.items[index.lane[lane]];
        contact->impulse = total[lane];
        world->links.items[contact->link].load = load[lane];
    }
}

/* The speed of impact is that at the start, with what the forces add across the gap: v^2 + 2 a s. A bounce that the
 * forces pressing the pair together would undo within two steps is dropped. */
static void aim_bounces(const tl_world *world, const tl_batch *batch, tlw_cursor at)
{
    tlw_contacts *contacts = at.contacts;
    tlw_indices index = tlw_as_indices(tlw_load_items(at).z);
    tlw_float restitution = tlw_gather_field(world->contacts, index, shift).w;
    tlw_float most =
        tlw_load_response(batch, &contacts->a).acceleration + tlw_load_response(batch, &contacts->b).acceleration;
    pass state = begin_pass(batch, contacts);
    tlw_point_row *end = contacts->rows + at.items->points;
    tlw_float own = TLW_ZERO;
    for (const tlw_point_row *row = contacts->rows; row < end; row++)
        own += row->impulse * state.yield;
    for (tlw_point_row *row = contacts->rows; row < end; row++) {
        tlw_float pressing = (own - row_speed(&state, row) - row->rebound) * (2 / batch->span);
        tlw_float approach = tlw_max(row->rebound, TLW_ZERO);
        tlw_float squared = approach * approach + 2.0F * tlw_clamp(pressing, -most, most) * row->separation;
        tlw_float rebound = restitution * tlw_sqrt(tlw_max(squared, TLW_ZERO));
        row->rebound = tlw_when(rebound > pressing * world->dt, rebound);
    }
}

static void start_bounce(tlw_contacts *contacts, uint32_t points)
{
    contacts->grip = TLW_ZERO3;
    for (tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++) {
        row->mass = tlw_when(row->separation < TL_SLOP, row->mass);
        row->impulse = TLW_ZERO;
    }
    tlw_mask struck = {0};
    for (tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++)
        struck |= row->total > 0;
    for (tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++)
        row->rebound = tlw_when(struck, row->rebound);
}

static void bounce(const tl_batch *batch, tlw_contacts *contacts, uint32_t points)
{
    pass state = begin_pass(batch, contacts);
    for (tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++)
        set_impulse(&state, row, row->impulse, row->impulse + row->mass * (row->rebound - row_speed(&state, row)));
    end_pass(batch, contacts, points, false, &state);
}

static void store_bounce(tl_world *world, tlw_cursor at)
{
    for (uint32_t lane = 0; lane < tlw_live((uint32_t)at.remaining); lane++)
        for (uint32_t i = 0; i < at.items[lane].points; i++)
            world->contacts.items[at.items[lane].constraint].impulse += at.contacts->rows[i].impulse[lane];
}

static void correct_chunk(const tl_batch *batch, tlw_cursor at)
{
    for (; at.remaining > 0; at = tlw_next_bundle(at))
        correct(batch, at.contacts, at.items->points);
}

static void relax_chunk(tl_world *world, const tl_batch *batch, tlw_cursor at)
{
    for (; at.remaining > 0; at = tlw_next_bundle(at)) {
        relax(batch, at.contacts, at.items->points);
        if (tl_tops_up_after_drift(batch))
            store(world, batch, at);
    }
}

static void bounce_chunk(tl_world *world, const tl_batch *batch, tl_constraint_stage stage, tlw_cursor at)
{
    for (; at.remaining > 0; at = tlw_next_bundle(at)) {
        if (stage == TL_START_BOUNCE)
            start_bounce(at.contacts, at.items->points);
        if (stage == TL_AIM_BOUNCES)
            aim_bounces(world, batch, at);
        else
            bounce(batch, at.contacts, at.items->points);
        if (stage == TL_END_BOUNCE)
            store_bounce(world, at);
    }
}

void TL_KERNEL(solve_contacts)(tl_world *world, const tl_batch *batch, tl_constraint_stage stage, const tl_chunk *chunk)
{
    if (stage == TL_PREPARE)
        TL_KERNEL(prepare_contacts)(world, batch, stage, chunk);
    else if (stage == TL_CORRECT)
        correct_chunk(batch, tlw_first_bundle(batch, chunk));
    else if (stage == TL_RELAX)
        relax_chunk(world, batch, tlw_first_bundle(batch, chunk));
    else
        bounce_chunk(world, batch, stage, tlw_first_bundle(batch, chunk));
}
