/* Passes over joints. Unlike a contact's, a joint's rows are built again after every drift. */
#include "kernels/joint_records.h"
#include "kernels/joint_yielding.h"

/* The damping of a ringing link, over its pull, its arm and the step. */
#define BRAKING 0.15F

size_t TL_KERNEL(joint_bundle_size)(uint32_t type)
{
    return sizeof(tlw_joints) + (size_t)tl_layout_of(type).count * sizeof(tlw_joint_row);
}

/* Adds what an impulse in one row does. */
TL_INLINE void add_row(tlw_wrench *sum, const tlw_joints *joints, tl_layout layout, int i, tlw_float impulse)
{
    const tlw_joint_row *row = &joints->rows[i];
    sum->turns.a = tlw_add_scaled(sum->turns.a, row->levers.a, impulse);
    sum->turns.b = tlw_add_scaled(sum->turns.b, row->levers.b, impulse);
    tlw_float *pins[] = {&sum->push.x, &sum->push.y, &sum->push.z};
    if (i < layout.pins)
        *pins[i] += impulse;
    else if (tl_row_pushes(layout, i))
        sum->push = tlw_add_scaled(sum->push, row->direction, impulse);
}

TL_INLINE tlw_wrench wrench_of(const tlw_joints *joints, tl_layout layout, bool initial)
{
    tlw_wrench sum = {0};
    tl_each_row (i, 0, layout.count)
        add_row(&sum, joints, layout, i, initial ? joints->rows[i].initial : joints->rows[i].impulse);
    return sum;
}

TL_INLINE tlw_wrench wrench_less(tlw_wrench a, tlw_wrench b)
{
    return (tlw_wrench){tlw_sub(a.push, b.push), {tlw_sub(a.turns.a, b.turns.a), tlw_sub(a.turns.b, b.turns.b)}};
}

TL_INLINE void apply(const tlw_joints *joints, tlw_wrench wrench, tlw_couple *couple)
{
    tlw_apply_push(&joints->ends, wrench.push, couple);
    couple->a.angular = tlw_sub(couple->a.angular, wrench.turns.a);
    couple->b.angular = tlw_add(couple->b.angular, wrench.turns.b);
}

TL_INLINE tlw_float row_speed(const tlw_joints *joints, tl_layout layout, int i, const tlw_couple *couple)
{
    tlw_float turning = tlw_turning(&joints->rows[i].levers, couple);
    if (i < layout.pins)
        return turning + tlw_component(tlw_sub(couple->b.linear, couple->a.linear), i);
    return tl_row_pushes(layout, i) ? turning + tlw_parting(joints->rows[i].direction, couple) : turning;
}

/* Cancels `speeds` in the rigid rows, all at once. */
TL_INLINE void solve_block(tlw_joints *joints, tl_layout layout, tlw_float *speeds, float leak, tlw_couple *couple)
{
    tl_each_row (i, 0, layout.rigid)
        tl_each_row (k, 0, i)
            speeds[i] -= joints->factor[tl_entry(i, k)] * speeds[k];
    tlw_wrench wrench = {0};
    tl_each_row (back, 0, layout.rigid) {
        int i = layout.rigid - 1 - back;
        speeds[i] *= joints->factor[tl_entry(i, i)];
        tl_each_row (k, i + 1, layout.rigid)
            speeds[i] -= joints->factor[tl_entry(k, i)] * speeds[k];
        tlw_float change = -(speeds[i] + leak * joints->rows[i].impulse);
        joints->rows[i].impulse += change;
        add_row(&wrench, joints, layout, i, change);
    }
    apply(joints, wrench, couple);
}

/* The acceleration of an arm's tip toward its axis of spin. It fades for a spin that is too fast for the substep. */
TL_INLINE tlw_vec3 centripetal(tlw_vec3 spin, tlw_vec3 arm, float substep)
{
    tlw_float fade = 1.0F / (1.0F + tlw_length_squared(spin) * (substep * substep / 4));
    return tlw_scale(tlw_cross(spin, tlw_cross(spin, arm)), fade);
}

/* The origins move on arcs. Aiming along the chord, and not the tangent, is what lets a pendulum keep its energy. */
TL_INLINE void add_curvature(const tlw_joints *joints, tl_layout layout, const tlw_couple *couple, float substep,
                             tlw_float *speeds)
{
    tlw_vec3 spin_a = tlw_triangle_apply_transposed(&joints->angular_a, couple->a.angular);
    tlw_vec3 spin_b = tlw_triangle_apply_transposed(&joints->angular_b, couple->b.angular);
    tlw_vec3 bend = tlw_sub(centripetal(spin_b, joints->arm_b, substep), centripetal(spin_a, joints->arm_a, substep));
    tl_each_row (i, 0, layout.pins)
        speeds[i] += tlw_component(bend, i) * (substep / 2);
    if (layout.kind != TL_JOINT_DISTANCE || layout.rigid == 0)
        return;
    tlw_vec3 velocity = tlw_sub(tlw_add(couple->b.linear, tlw_cross(spin_b, joints->arm_b)),
                                tlw_add(couple->a.linear, tlw_cross(spin_a, joints->arm_a)));
    tlw_float sideways = tlw_length_squared(tlw_cross(velocity, joints->rows->direction));
    tlw_float radius = tlw_max(joints->rest, tlw_sqrt(sideways) * substep + 1e-12F);
    speeds[0] += (tlw_dot(bend, joints->rows->direction) + sideways / radius) * (substep / 2);
}

TL_INLINE tlw_float sum_of_squares(const tlw_triangle *m)
{
    return tlw_length_squared(m->diagonal) + m->yx * m->yx + m->zx * m->zx + m->zy * m->zy;
}

/* What the brake needs, and a step does not change. */
TL_INLINE void prepare_brake(tlw_joints *joints)
{
    tlw_float arm_a = tlw_length(joints->arm_a);
    tlw_float arm_b = tlw_length(joints->arm_b);
    joints->both_arms = arm_a + arm_b + 1e-12F;
    joints->shorter_arm = tlw_min(arm_a, arm_b);
    joints->most_yield = sum_of_squares(&joints->angular_a) + sum_of_squares(&joints->angular_b);
}

/* A light link under a heavy pull rings like a taut string. Where that is as fast as the step, errors that come once a
 * step would build it up without end, so the joint brakes the turning of one body against the other. The brake fades
 * with the fourth power of the ringing's frequency, and leaves slower motion alone. */
TL_OUTLINE void brake_ringing(const tl_batch *batch, tlw_joints *joints, tlw_couple *couple)
{
    const tlw_joint_row *pins = joints->rows;
    float step = batch->span * (float)batch->substeps;
    tlw_float pull = tlw_length((tlw_vec3){pins[0].impulse, pins[1].impulse, pins[2].impulse}) * (1 / batch->span);

    tlw_float yield = TLW_ZERO;
    for (int i = 0; i < 3; i++)
        yield += tlw_angular_yield(&pins[i].levers, &pins[i].levers);
    tlw_float squared = tlw_min(pull * yield * (step * step / 2) / joints->both_arms, tlw_splat(1));
    tlw_float damping = pull * joints->shorter_arm * squared * squared * (BRAKING * step * batch->span);
    damping /= 1.0F + 2.0F * damping * joints->most_yield;

    tlw_vec3 impulse = tlw_scale(tlw_sub(tlw_triangle_apply_transposed(&joints->angular_a, couple->a.angular),
                                         tlw_triangle_apply_transposed(&joints->angular_b, couple->b.angular)),
                                 damping);
    joints->braked =
        (tlw_levers){tlw_triangle_apply(&joints->angular_a, impulse), tlw_triangle_apply(&joints->angular_b, impulse)};
    tlw_apply_turn(&joints->braked, tlw_splat(1), couple);
}

TL_INLINE bool can_ring(tl_layout layout)
{
    return layout.kind == TL_JOINT_BALL || layout.kind == TL_JOINT_HINGE;
}

/* Catches up with what a kick has just given the bodies, which was along the rows as they first lay. */
TL_INLINE void top_up(tlw_joints *joints, tl_layout layout, tlw_couple *couple)
{
    apply(joints, wrench_less(wrench_of(joints, layout, true), joints->initial), couple);
    tl_each_row (i, 0, layout.count)
        joints->rows[i].impulse += joints->rows[i].initial;
}

TL_INLINE void correct(const tl_batch *batch, tlw_joints *joints, tl_layout layout)
{
    tlw_couple couple = tlw_load_couple(batch, &joints->ends);
    if (batch->opening && batch->substep > 0)
        apply(joints, joints->overdue, &couple);
    if (batch->opening && tl_tops_up_before_kick(batch))
        top_up(joints, layout, &couple);
    if (can_ring(layout))
        brake_ringing(batch, joints, &couple);
    float substep = batch->span;
    if (layout.count > layout.rigid) {
        tlw_solve_springs(batch, joints, layout, false, &couple);
        tlw_solve_limits(batch, joints, layout, true, &couple);
    }

    tlw_float speeds[TL_MAX_RIGID_ROWS];
    tlw_float most = tlw_splat(TL_MOST_PULL_SPEED);
    tl_each_row (i, 0, layout.rigid)
        speeds[i] = row_speed(joints, layout, i, &couple) +
                    tlw_clamp(joints->rows[i].value * (TL_JOINT_CORRECTION / substep), -most, most);
    add_curvature(joints, layout, &couple, substep, speeds);
    solve_block(joints, layout, speeds, tl_leak(batch, TL_JOINT_LEAK), &couple);
    tlw_store_couple(batch, &joints->ends, &couple);
}

/* Adds to the step's sums, or with a sign of -1 takes from them, the rows' impulses as the rows now lie. */
TL_INLINE void tally(tlw_joints *joints, tl_layout layout, tlw_vec3 push, float sign)
{
    joints->push = tlw_add_scaled(joints->push, push, tlw_splat(sign));
    tl_each_row (i, layout.pushes, layout.count)
        if (!tl_row_pushes(layout, i))
            joints->twist = tlw_add_scaled(joints->twist, joints->rows[i].direction, sign * joints->rows[i].impulse);
}

TL_INLINE void follow_bodies(const tl_batch *batch, tlw_joints *joints, tl_layout layout)
{
    tlw_wrench before = wrench_of(joints, layout, false);
    tally(joints, layout, before.push, 1);
    tlw_joint_pose pose;
    tlw_find_pose(batch, joints, layout.count > 3, &pose);
    tlw_set_rows(joints, layout, &pose);
    tlw_wrench after = wrench_of(joints, layout, false);
    tally(joints, layout, after.push, -1);
    joints->overdue = wrench_less(after, before);
    if (can_ring(layout))
        joints->overdue = wrench_less(joints->overdue, (tlw_wrench){.turns = joints->braked});
}

/* A bounce needs only the rigid rows, whose impulses for the next step have been stored by then. */
TL_INLINE void relax(const tl_batch *batch, tlw_joints *joints, tl_layout layout, bool bouncing)
{
    if (!bouncing && batch->opening)
        follow_bodies(batch, joints, layout);
    tlw_couple couple = tlw_load_couple(batch, &joints->ends);
    bool last = !bouncing && batch->opening && tl_tops_up_after_drift(batch);
    if (last)
        top_up(joints, layout, &couple);
    if (last && layout.count > layout.rigid)
        tlw_solve_springs(batch, joints, layout, true, &couple);
    if (!bouncing && layout.count > layout.rigid)
        tlw_solve_limits(batch, joints, layout, false, &couple);

    tlw_float speeds[TL_MAX_RIGID_ROWS];
    tl_each_row (i, 0, layout.rigid)
        speeds[i] = row_speed(joints, layout, i, &couple);
    solve_block(joints, layout, speeds, 0, &couple);
    tlw_store_couple(batch, &joints->ends, &couple);
    if (batch->closing && !bouncing)
        tally(joints, layout, wrench_of(joints, layout, false).push, 1);
}

TL_INLINE void prepare(const tl_world *world, const tl_batch *batch, tlw_joints_at at, tl_layout layout)
{
    tlw_joints *joints = at.joints;
    tlw_float forces[TL_MAX_JOINT_ROWS];
    tlw_load_joints(world, batch, at, forces);
    tlw_joint_pose start = joints->start;
    tlw_set_rows(joints, layout, &start);
    if (can_ring(layout))
        prepare_brake(joints);
    tl_each_row (i, 0, layout.count)
        joints->rows[i].impulse = joints->rows[i].initial = forces[i] * (batch->span / 2);
    joints->initial = wrench_of(joints, layout, true);
    tlw_couple couple = tlw_load_couple(batch, &joints->ends);
    apply(joints, joints->initial, &couple);
    tlw_store_couple(batch, &joints->ends, &couple);
}

TL_INLINE void run_stage(tl_world *world, tl_worker *worker, const tl_batch *batch, tl_constraint_stage stage,
                         const tl_chunk *chunk, uint32_t type)
{
    tl_layout layout = tl_layout_of(type);
    for (uint32_t first = 0; first < chunk->count; first += TL_LANES) {
        char *memory = batch->memory.items + chunk->offset + first / TL_LANES * TL_KERNEL(joint_bundle_size)(type);
        tlw_joints_at at = {(tlw_joints *)memory, batch->items.items + chunk->first + first, chunk->count - first};
        if (stage == TL_PREPARE)
            prepare(world, batch, at, layout);
        else if (stage == TL_CORRECT)
            correct(batch, at.joints, layout);
        else if (stage != TL_AIM_BOUNCES)
            relax(batch, at.joints, layout, stage != TL_RELAX);
        tl_keep_still(&batch->states.items[chunk->still_slot]);
        if (stage == TL_RELAX && batch->closing && tl_tops_up_after_drift(batch))
            tlw_store_joints(world, worker, batch, at, layout.count);
    }
}

#define EACH_TYPE(apply_to)                                                                                           \
    apply_to(BALL, 0) apply_to(BALL, 1) apply_to(HINGE, 0) apply_to(HINGE, 1) apply_to(SLIDER, 0) apply_to(SLIDER, 1) \
        apply_to(WELD, 0) apply_to(DISTANCE, 0) apply_to(DISTANCE, 1)

#define DEFINE_KERNEL(kind, yields)                                                            \
    static void run_##kind##yields(tl_world *world, tl_worker *worker, const tl_batch *batch,  \
                                   tl_constraint_stage stage, const tl_chunk *chunk)           \
    {                                                                                          \
        run_stage(world, worker, batch, stage, chunk, TL_JOINT_TYPE(TL_JOINT_##kind, yields)); \
    }

#define LIST_KERNEL(kind, yields) [TL_JOINT_TYPE(TL_JOINT_##kind, yields)] = run_##kind##yields,

EACH_TYPE(DEFINE_KERNEL)

void TL_KERNEL(solve_joints)(tl_world *world, tl_worker *worker, const tl_batch *batch, tl_constraint_stage stage,
                             const tl_chunk *chunk)
{
    static tl_constraint_kernel *const by_type[] = {EACH_TYPE(LIST_KERNEL)};
    by_type[chunk->joint_type](world, worker, batch, stage, chunk);
}
