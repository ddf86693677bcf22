/* Gauss-Seidel passes over contact rows. */
#include "kernels/contact.h"

/* As rows.h says. */
#define LEAK 0.04F
#define CORRECTION 0.046F

/* Deep overlaps are undone no faster than this (m/s), and leave no speed behind. */
#define MOST_PUSH_SPEED 2.0F

enum { CACHED_CONTACTS = 20000 };

/* One bundle's pass along the normal. */
typedef struct pass {
    tlw_couple couple;
    tlw_float parting, yield; /* Of the centers. */
    tlw_float change;
    tlw_float wants[TL_MAX_POINTS]; /* The impulse that each row would add if its point stood still. */
} pass;

TL_INLINE void begin_pass(pass *state, const tl_batch *batch, const tlw_contacts *contacts)
{
    state->couple = tlw_load_couple(batch, &contacts->ends);
    state->parting = tlw_parting(contacts->normal, &state->couple);
    state->yield = tlw_linear_yield(&contacts->ends, contacts->normal, contacts->normal);
    state->change = TLW_ZERO;
}

TL_INLINE tlw_float row_speed(const pass *state, const tlw_point_row *row)
{
    return state->parting + tlw_turning(&row->levers, &state->couple);
}

TL_INLINE void solve_row(pass *state, tlw_point_row *row, tlw_float wants, tlw_float mass)
{
    tlw_float impulse = tlw_max((row->impulse + wants) - mass * row_speed(state, row), TLW_ZERO);
    tlw_float change = impulse - row->impulse;
    row->impulse = impulse;
    tlw_apply_turn(&row->levers, change, &state->couple);
    state->parting += state->yield * change;
    state->change += change;
}

/* There and back, so that no corner is favored: a box that lands flat stays where it lands. */
TL_INLINE void solve_rows(pass *state, tlw_contacts *contacts, uint32_t points)
{
    tlw_point_row *rows = contacts->rows;
    for (uint32_t i = 0; i < points; i++)
        solve_row(state, &rows[i], state->wants[i], rows[i].mass);
    for (uint32_t i = points - 1; i-- > 0;) {
        tlw_mask disturbed = contacts->points > (int32_t)i + 1;
        solve_row(state, &rows[i], tlw_when(disturbed, state->wants[i]), tlw_when(disturbed, rows[i].mass));
    }
    tlw_apply_push(&contacts->ends, tlw_scale(contacts->normal, state->change), &state->couple);
}

TL_INLINE void solve_friction(tlw_contacts *contacts, uint32_t points, tlw_couple *couple)
{
    tlw_float pressed = TLW_ZERO;
    tlw_float leverage = TLW_ZERO;
    for (const tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++) {
        pressed += row->impulse;
        leverage += row->impulse * row->twist_arm;
    }
    tlw_vec3 old = contacts->grip;
    if (points > 1) {
        tlw_float limit = contacts->friction * leverage;
        tlw_float twist = old.z - contacts->twist_mass * tlw_turning(&contacts->twist_levers, couple);
        contacts->grip.z = tlw_clamp(twist, -limit, limit);
        tlw_apply_turn(&contacts->twist_levers, contacts->grip.z - old.z, couple);
    }
    tlw_float first = old.x - contacts->slide_mass * (tlw_parting(contacts->tangents[0], couple) +
                                                      tlw_turning(&contacts->slide_levers[0], couple));
    tlw_float second = old.y - contacts->slide_mass * (tlw_parting(contacts->tangents[1], couple) +
                                                       tlw_turning(&contacts->slide_levers[1], couple));
    tlw_float share =
        tlw_min(contacts->friction * pressed / (tlw_sqrt(first * first + second * second) + 1e-30F), tlw_splat(1));
    contacts->grip.x = first * share;
    contacts->grip.y = second * share;
    tlw_apply_slide(contacts, contacts->grip.x - old.x, contacts->grip.y - old.y, couple);
}

TL_INLINE void solve(pass *state, const tl_batch *batch, tlw_contacts *contacts, uint32_t points)
{
    begin_pass(state, batch, contacts);
    solve_rows(state, contacts, points);
    solve_friction(contacts, points, &state->couple);
    tlw_store_couple(batch, &contacts->ends, &state->couple);
}

/* Catches up with what a kick has just given the bodies. */
TL_INLINE void top_up(tlw_contacts *contacts, uint32_t points)
{
    for (uint32_t i = 0; i < points; i++)
        contacts->rows[i].impulse += contacts->rows[i].initial;
    contacts->grip = tlw_add(contacts->grip, contacts->initial_grip);
}

/* A point that is still apart may close its gap in this substep, and no more. */
TL_INLINE void correct(const tl_batch *batch, tlw_contacts *contacts, uint32_t points)
{
    if (batch->opening && tl_tops_up_before_kick(batch))
        top_up(contacts, points);
    float rate = 1 / batch->span;
    float leak = tl_leak(batch, LEAK);
    pass state;
    for (uint32_t i = 0; i < points; i++) {
        const tlw_point_row *row = &contacts->rows[i];
        tlw_mask apart = row->separation > 0;
        tlw_float bias = tlw_pick(apart, row->separation * rate,
                                  tlw_max(row->separation * (CORRECTION * rate), tlw_splat(-MOST_PUSH_SPEED)));
        state.wants[i] = -(tlw_when(~apart, row->impulse * leak) + row->mass * bias);
    }
    solve(&state, batch, contacts, points);
}

/* A point that is apart and did not push lets go. Slowing it now would lose the speed of its impact. */
TL_INLINE void relax(const tl_batch *batch, tlw_contacts *contacts, uint32_t points)
{
    float rate = 1 / batch->span;
    tlw_couple moved = {tlw_load_displacement(batch, &contacts->ends.a),
                        tlw_load_displacement(batch, &contacts->ends.b)};
    tlw_float parted = tlw_parting(contacts->normal, &moved);
    pass state;
    for (uint32_t i = 0; i < points; i++) {
        tlw_point_row *row = &contacts->rows[i];
        row->separation = row->first_separation + parted + tlw_turning(&row->levers, &moved);
        state.wants[i] = tlw_pick((row->impulse > 0) | (row->separation <= 0),
                                  -row->mass * (tlw_max(row->separation, TLW_ZERO) * rate), tlw_splat(-INFINITY));
    }
    if (batch->opening && tl_tops_up_after_drift(batch))
        top_up(contacts, points);
    solve(&state, batch, contacts, points);
    for (uint32_t i = 0; i < points && batch->closing; i++)
        contacts->rows[i].total += contacts->rows[i].impulse;
}

/* The last pass's impulses stand for a substep and a half. */
static void store(tl_world *world, const tl_batch *batch, tlw_cursor at)
{
    const tlw_contacts *contacts = at.contacts;
    tlw_float rate = tlw_splat(1 / (1.5F * batch->span));
    tlw_float forces[TL_MAX_POINTS] = {0};
    tlw_float total = TLW_ZERO;
    tlw_float load = TLW_ZERO;
    tlw_float gap = contacts->rows[0].separation;
    for (uint32_t i = 0; i < at.items->points; i++) {
        forces[i] = contacts->rows[i].impulse * rate;
        total += contacts->rows[i].total;
        load += forces[i];
        gap = tlw_pick(contacts->points > (int32_t)i, tlw_min(gap, contacts->rows[i].separation), gap);
    }
    load *= tlw_linear_yield(&contacts->ends, contacts->normal, contacts->normal);
    tlw_indices index = tlw_as_indices(tlw_load_items(at.items, (uint32_t)at.remaining).z);
    tlw_vec3 friction = tlw_scale(tlw_along_tangents(contacts, contacts->grip.x, contacts->grip.y), rate);
    tlw_scatter_field(world->contacts, index, forces,
                      tlw_plain_zeros((tlw_quat){forces[0], forces[1], forces[2], forces[3]}));
    tlw_scatter_field(world->contacts, index, friction_force,
                      tlw_plain_zeros(tlw_quaternion(friction, contacts->grip.z * rate)));
    for (uint32_t lane = 0; lane < tlw_live((uint32_t)at.remaining); lane++) {
        tl_contact *contact = &world->contacts.items[index.lane[lane]];
        contact->impulse = total[lane];
        contact->gap = gap[lane] + 0.0F;
        contact->load = world->links.items[contact->link].load = load[lane];
    }
}

/* The speed of impact is that at the start, with what the forces add across the gap: v^2 + 2 a s. A bounce that the
 * forces pressing the pair together would undo within two steps is dropped. */
static void aim_bounces(const tl_world *world, const tl_batch *batch, tlw_cursor at)
{
    tlw_contacts *contacts = at.contacts;
    tlw_indices index = tlw_as_indices(tlw_load_items(at.items, (uint32_t)at.remaining).z);
    tlw_float restitution = tlw_gather_field(world->contacts, index, shift).w;
    tlw_float most = tlw_load_response(batch, &contacts->ends.a).acceleration +
                     tlw_load_response(batch, &contacts->ends.b).acceleration;
    pass state;
    begin_pass(&state, batch, contacts);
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

/* Beside the points that were struck, all that touch take part, so that a bounce can push against what lies behind. One
 * that has not quite arrived waits for the next step. */
static void start_bounce(tlw_contacts *contacts, uint32_t points)
{
    contacts->grip = TLW_ZERO3;
    for (tlw_point_row *row = contacts->rows; row < contacts->rows + points; row++) {
        tlw_float reach = tlw_pick(row->total > 0, tlw_splat(TL_SLOP), tlw_splat(TL_SLOP / 100));
        tlw_mask struck = (row->total > 0) & (row->rebound > 0);
        row->mass = tlw_when(struck | (row->separation < reach), row->mass);
        row->impulse = TLW_ZERO;
    }
}

static void bounce(const tl_batch *batch, tlw_contacts *contacts, uint32_t points)
{
    pass state;
    for (uint32_t i = 0; i < points; i++)
        state.wants[i] = contacts->rows[i].mass * contacts->rows[i].rebound;
    solve(&state, batch, contacts, points);
}

static void store_bounce(tl_world *world, tlw_cursor at)
{
    for (uint32_t lane = 0; lane < tlw_live((uint32_t)at.remaining); lane++)
        for (uint32_t i = 0; i < at.items[lane].points; i++)
            world->contacts.items[at.items[lane].constraint].impulse += at.contacts->rows[i].impulse[lane];
}

/* A copy of the pass for each number of points keeps the bodies' speeds in registers. */
#define WITH_CONSTANT_POINTS(function, batch, at)                  \
    ((at).items->points == 1   ? function(batch, (at).contacts, 1) \
     : (at).items->points == 2 ? function(batch, (at).contacts, 2) \
     : (at).items->points == 3 ? function(batch, (at).contacts, 3) \
                               : function(batch, (at).contacts, 4))

/* A pass reads a bundle in no order that the CPU foresees, which costs dearly once an island outgrows the caches. */
TL_INLINE void look_ahead(const tl_batch *batch, tlw_cursor at)
{
    if (batch->items.count < CACHED_CONTACTS)
        return;
    size_t size = tlw_contacts_size(at.items->points);
    tl_prefetch((const char *)at.contacts + 2 * size, size);
    for (int32_t i = TL_LANES; i < 2 * TL_LANES && i < at.remaining; i++) {
        __builtin_prefetch(&batch->states.items[at.items[i].slot_a]);
        __builtin_prefetch(&batch->states.items[at.items[i].slot_b]);
    }
}

static void correct_chunk(const tl_batch *batch, tlw_cursor at)
{
    for (; at.remaining > 0; at = tlw_finish_bundle(at)) {
        look_ahead(batch, at);
        WITH_CONSTANT_POINTS(correct, batch, at);
    }
}

static void relax_chunk(tl_world *world, const tl_batch *batch, tlw_cursor at)
{
    bool is_last = batch->closing && tl_tops_up_after_drift(batch);
    for (; at.remaining > 0; at = tlw_finish_bundle(at)) {
        for (uint32_t lane = 0; is_last && lane < tlw_live((uint32_t)at.remaining); lane++)
            tl_prefetch(world->contacts.items[at.items[lane].constraint].forces,
                        sizeof(tl_contact) - offsetof(tl_contact, forces));
        look_ahead(batch, at);
        WITH_CONSTANT_POINTS(relax, batch, at);
        if (is_last)
            store(world, batch, at);
    }
}

static void bounce_chunk(tl_world *world, const tl_batch *batch, tl_constraint_stage stage, tlw_cursor at)
{
    for (; at.remaining > 0; at = tlw_finish_bundle(at)) {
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

void TL_KERNEL(solve_contacts)(tl_world *world, tl_worker *worker, const tl_batch *batch, tl_constraint_stage stage,
                               const tl_chunk *chunk)
{
    (void)worker;
    if (stage == TL_PREPARE)
        TL_KERNEL(prepare_contacts)(world, batch, chunk);
    else if (stage == TL_CORRECT)
        correct_chunk(batch, tlw_first_bundle(batch, chunk));
    else if (stage == TL_RELAX)
        relax_chunk(world, batch, tlw_first_bundle(batch, chunk));
    else
        bounce_chunk(world, batch, stage, tlw_first_bundle(batch, chunk));
}
