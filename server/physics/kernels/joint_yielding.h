/* A joint's springs and limits. */
#ifndef TL_KERNELS_JOINT_YIELDING_H
#define TL_KERNELS_JOINT_YIELDING_H

#include "kernels/joint_rows.h"

/* A row for a spring or a limit. One copy of their code serves all types. */
typedef struct lone_row {
    tlw_joint_row *row;
    tlw_vec3 push; /* Zero if it only turns. */
    tlw_float yield, speed;
} lone_row;

TL_INLINE lone_row lone_row_at(tlw_joints *joints, int i, bool pushes, const tlw_couple *couple)
{
    tlw_joint_row *row = &joints->rows[i];
    tlw_vec3 push = pushes ? row->direction : TLW_ZERO3;
    return (lone_row){row, push,
                      tlw_angular_yield(&row->levers, &row->levers) + tlw_linear_yield(&joints->ends, push, push),
                      tlw_turning(&row->levers, couple) + tlw_parting(push, couple)};
}

TL_INLINE void change_row(const tlw_joints *joints, const lone_row *lone, tlw_float change, tlw_couple *couple)
{
    tlw_apply_push(&joints->ends, tlw_scale(lone->push, change), couple);
    tlw_apply_turn(&lone->row->levers, change, couple);
    lone->row->impulse += change;
}

/* The springs give a substep's impulse, or half of one at the step's two ends. A soft spring is explicit, which keeps
 * its energy. As it becomes too stiff for the substep, it is made implicit. */
TL_OUTLINE void tlw_solve_springs(const tl_batch *batch, tlw_joints *joints, tl_layout layout, bool last,
                                  tlw_couple *couple)
{
    float substep = batch->span;
    float span = last || batch->substep == 0 ? substep / 2 : substep;
    for (int i = layout.rigid; i < layout.springs_end; i++) {
        lone_row lone = lone_row_at(joints, i, tl_row_pushes(layout, i), couple);
        tlw_float implicit = tlw_min(joints->stiffness * lone.yield * (substep * substep), tlw_splat(1));
        tlw_float damping = joints->damping + joints->stiffness * implicit * implicit * substep;
        tlw_float stretch = layout.kind == TL_JOINT_BALL ? lone.row->value : lone.row->value - joints->rest;
        tlw_float guessed = last ? lone.row->initial : lone.row->impulse;
        tlw_float force = joints->stiffness * stretch + damping * lone.speed;
        change_row(joints, &lone, -(guessed + span * force) / (1.0F + span * damping * lone.yield), couple);
    }
}

/* Gives the row the yield and the speed that it will have once the block has answered. A door then meets its stop with
 * its inertia about the hinge, and does not rebound. */
TL_INLINE void see_through_block(const tlw_joints *joints, tl_layout layout, const tlw_couple *couple, lone_row *lone)
{
    tlw_float couplings[TL_MAX_RIGID_ROWS];
    tlw_float speeds[TL_MAX_RIGID_ROWS];
    tlw_float least = 1e-5F * lone->yield;
    for (int i = 0; i < layout.rigid; i++) {
        const tlw_joint_row *row = &joints->rows[i];
        tlw_vec3 push = i < layout.pushes ? row->direction : TLW_ZERO3;
        couplings[i] =
            tlw_angular_yield(&row->levers, &lone->row->levers) + tlw_linear_yield(&joints->ends, push, lone->push);
        speeds[i] = tlw_turning(&row->levers, couple) + tlw_parting(push, couple);
        for (int k = 0; k < i; k++) {
            couplings[i] -= joints->factor[tl_entry(i, k)] * couplings[k];
            speeds[i] -= joints->factor[tl_entry(i, k)] * speeds[k];
        }
        tlw_float share = couplings[i] * joints->factor[tl_entry(i, i)];
        lone->yield -= share * couplings[i];
        lone->speed -= share * speeds[i];
    }
    lone->yield = tlw_max(lone->yield, least);
}

/* The speed at which a row may close a gap to its limit. Past the limit, it must come back. */
TL_INLINE tlw_float allowance(tlw_float gap, float rate, float correction)
{
    return tlw_pick(gap > 0, gap * rate, tlw_max(gap * (correction * rate), tlw_splat(-TL_MOST_PULL_SPEED)));
}

TL_OUTLINE void tlw_solve_limits(const tl_batch *batch, tlw_joints *joints, tl_layout layout, bool correcting,
                                 tlw_couple *couple)
{
    float rate = 1 / batch->span;
    float correction = correcting ? TL_JOINT_CORRECTION : 0;
    for (int i = layout.springs_end; i < layout.count; i++) {
        lone_row lone = lone_row_at(joints, i, tl_row_pushes(layout, i), couple);
        see_through_block(joints, layout, couple, &lone);
        const tlw_joint_row *row = lone.row;
        bool is_cone = layout.kind == TL_JOINT_BALL && i == layout.count - 1;
        tlw_float below = row->value - (is_cone ? tlw_splat(-TL_NO_LIMIT) : joints->lower);
        tlw_float above = (is_cone ? joints->cone : joints->upper) - row->value;
        tlw_float mass = tlw_reciprocal(lone.yield);
        tlw_float leak =
            tlw_when(tlw_min(below, above) <= 0, tlw_splat(correcting ? tl_leak(batch, TL_JOINT_LEAK) : 0));
        tlw_float unbounded = row->impulse - row->impulse * leak - mass * lone.speed;
        tlw_float impulse = tlw_max(unbounded - mass * allowance(below, rate, correction), TLW_ZERO) +
                            tlw_min(unbounded + mass * allowance(above, rate, correction), TLW_ZERO);
        change_row(joints, &lone, tlw_when(mass > 0, impulse) - row->impulse, couple);
    }
}

#endif
