/* The rows of each type of joint, and how they follow the bodies through the substeps.
 *
 * A type's rows are its rigid ones, which are solved as one block, then its springs, then its limits. What takes a
 * layout is inlined for a constant one, so its loops unroll and its tests vanish. */
#ifndef TL_KERNELS_JOINT_ROWS_H
#define TL_KERNELS_JOINT_ROWS_H

#include "kernels/rows.h"

/* As rows.h says. A joint heals faster than a contact, which keeps a whipping chain together. */
#define TL_JOINT_LEAK 0.1F
#define TL_JOINT_CORRECTION 0.14F

/* A joint that has been pulled apart closes no faster than this (m/s or rad/s). */
#define TL_MOST_PULL_SPEED 4.0F

#define TL_MAX_RIGID_ROWS 6
#define tl_each_row(i, first, end) _Pragma("GCC unroll 8") for (int(i) = (first); (i) < (end); (i)++)

typedef struct tl_layout {
    tl_joint_kind kind;
    int pins;   /* The first rows, 3 or none, which join the origins along the world's axes. */
    int pushes; /* The rigid rows that push, pins included. The others only turn. */
    int rigid, springs_end, count;
} tl_layout;

TL_INLINE tl_layout tl_layout_of(uint32_t type)
{
    int yields = tl_type_yields(type);
    switch (tl_kind_of_type(type)) {
    case TL_JOINT_BALL:
        return (tl_layout){TL_JOINT_BALL, 3, 3, 3, 3 + 3 * yields, 3 + 5 * yields};
    case TL_JOINT_HINGE:
        return (tl_layout){TL_JOINT_HINGE, 3, 3, 5, 5 + yields, 5 + 2 * yields};
    case TL_JOINT_SLIDER:
        return (tl_layout){TL_JOINT_SLIDER, 0, 2, 5, 5 + yields, 5 + 2 * yields};
    case TL_JOINT_WELD:
        return (tl_layout){TL_JOINT_WELD, 3, 3, 6, 6, 6};
    default:
        return (tl_layout){TL_JOINT_DISTANCE, 0, !yields, !yields, 1, 1 + yields};
    }
}

TL_INLINE bool tl_row_pushes(tl_layout layout, int row)
{
    return row < layout.pushes ||
           (row >= layout.rigid && (layout.kind == TL_JOINT_SLIDER || layout.kind == TL_JOINT_DISTANCE));
}

typedef struct tlw_joint_row {
    tlw_levers levers;
    tlw_vec3 direction; /* Of its force, or of its torque. */
    tlw_float value;    /* A rigid row's error, or the coordinate. */
    tlw_float impulse, initial;
} tlw_joint_row;

/* What some impulses of the rows add up to, on B; A takes the opposite push. */
typedef struct tlw_wrench {
    tlw_vec3 push;
    tlw_levers turns;
} tlw_wrench;

/* A joint's frames, in the world's axes. */
typedef struct tlw_joint_pose {
    tlw_vec3 arm_a, arm_b;
    tlw_vec3 gap; /* From A's origin to B's. */
    tlw_quat frame_a, frame_b;
} tlw_joint_pose;

typedef struct tlw_joints {
    tlw_ends ends;
    tlw_triangle angular_a, angular_b;
    tlw_joint_pose start;
    tlw_vec3 arm_a, arm_b; /* Now. */
    tlw_float lower, upper, stiffness, damping, rest, cone;
    tlw_float angle;
    tlw_float both_arms, shorter_arm, most_yield; /* For the brake. */
    tlw_wrench initial;                           /* Of the rows' initial impulses, as they were applied. */
    tlw_wrench overdue;   /* What the next kick's repeat of the impulses will miss, as the rows have turned since. */
    tlw_levers braked;    /* In this substep. The next kick repeats it, so it is overdue to be taken back. */
    tlw_vec3 push, twist; /* Summed through the step. */
    tlw_float factor[TL_MAX_RIGID_ROWS * (TL_MAX_RIGID_ROWS + 1) / 2]; /* L D L^T of the block, with D inverted. */
    tlw_joint_row rows[];
} tlw_joints;

TL_INLINE tlw_float tlw_component(tlw_vec3 v, int axis)
{
    const tlw_float components[] = {v.x, v.y, v.z};
    return components[axis];
}

TL_INLINE tlw_vec3 tlw_axis(int axis)
{
    return tlw_splat3(tl_along(axis, 1));
}

/* The cross product with an axis. */
TL_INLINE tlw_vec3 tlw_cross_axis(tlw_vec3 v, int axis)
{
    const tlw_vec3 products[] = {{TLW_ZERO, v.z, -v.y}, {-v.z, TLW_ZERO, v.x}, {v.y, -v.x, TLW_ZERO}};
    return products[axis];
}

TL_INLINE void tlw_set_row(tlw_joints *joints, int row, tlw_vec3 direction, tlw_levers torques, tlw_float value)
{
    joints->rows[row].levers = (tlw_levers){tlw_triangle_apply(&joints->angular_a, torques.a),
                                            tlw_triangle_apply(&joints->angular_b, torques.b)};
    joints->rows[row].direction = direction;
    joints->rows[row].value = value;
}

TL_OUTLINE void tlw_set_turn_row(tlw_joints *joints, int row, tlw_vec3 axis, tlw_float value)
{
    tlw_set_row(joints, row, axis, (tlw_levers){axis, axis}, value);
}

/* A row that pushes at B's origin. */
TL_OUTLINE void tlw_set_push_row(tlw_joints *joints, int row, const tlw_joint_pose *pose, tlw_vec3 direction,
                                 tlw_float value)
{
    tlw_levers torques = {tlw_cross(tlw_add(pose->arm_a, pose->gap), direction), tlw_cross(pose->arm_b, direction)};
    tlw_set_row(joints, row, direction, torques, value);
}

/* Three rows about the world's axes, for the turn from A's frame to B's. */
TL_OUTLINE void tlw_set_alignment_rows(tlw_joints *joints, int first, const tlw_joint_pose *pose)
{
    tlw_quat turn = tlw_compose(pose->frame_b, tlw_inverse(pose->frame_a));
    tlw_float sine = tlw_length(tlw_imaginary(turn)) + 1e-20F;
    tlw_vec3 vector = tlw_scale(tlw_imaginary(turn), tlw_angle_of(sine, turn.w) / sine);
    tl_each_row (axis, 0, 3)
        tlw_set_turn_row(joints, first + axis, tlw_axis(axis), tlw_component(vector, axis));
}

TL_OUTLINE tlw_quat tlw_follow_twist(tlw_joints *joints, const tlw_joint_pose *pose)
{
    tlw_quat relative = tlw_compose(tlw_inverse(pose->frame_a), pose->frame_b);
    joints->angle = tlw_angle_near(tlw_angle_of(relative.x, relative.w), joints->angle);
    return relative;
}

TL_OUTLINE void tlw_set_ball_rows(tlw_joints *joints, const tlw_joint_pose *pose)
{
    tlw_set_alignment_rows(joints, 3, pose);
    tlw_quat relative = tlw_follow_twist(joints, pose);
    tlw_vec3 axis_a = tlw_basis_of(pose->frame_a).x;
    tlw_vec3 axis_b = tlw_basis_of(pose->frame_b).x;
    /* The twist loses its meaning as the axes come to oppose each other, and its limit lets go. */
    tlw_float agreement = 1.0F + tlw_dot(axis_a, axis_b);
    tlw_mask defined = agreement > 0.15F;
    joints->angle = tlw_when(defined, joints->angle);
    tlw_set_turn_row(joints, 6, tlw_when3(defined, tlw_scale(tlw_add(axis_a, axis_b), 1.0F / agreement)),
                     joints->angle);

    tlw_vec3 across = tlw_cross(axis_a, axis_b);
    tlw_float swing = tlw_angle_of(tlw_sqrt(relative.y * relative.y + relative.z * relative.z),
                                   tlw_sqrt(relative.x * relative.x + relative.w * relative.w));
    tlw_set_turn_row(joints, 7, tlw_scale(across, 1.0F / (tlw_length(across) + 1e-20F)), swing);
}

TL_INLINE void tlw_set_hinge_rows(tlw_joints *joints, tl_layout layout, const tlw_joint_pose *pose)
{
    tlw_basis axes = tlw_basis_of(pose->frame_a);
    tlw_vec3 tilt = tlw_cross(axes.x, tlw_basis_of(pose->frame_b).x);
    tlw_set_turn_row(joints, 3, axes.y, tlw_dot(tilt, axes.y));
    tlw_set_turn_row(joints, 4, axes.z, tlw_dot(tilt, axes.z));
    if (layout.count > layout.rigid)
        tlw_follow_twist(joints, pose);
    tl_each_row (row, layout.rigid, layout.count)
        tlw_set_turn_row(joints, row, axes.x, joints->angle);
}

TL_INLINE void tlw_set_slider_rows(tlw_joints *joints, tl_layout layout, const tlw_joint_pose *pose)
{
    tlw_basis axes = tlw_basis_of(pose->frame_a);
    tlw_vec3 place = tlw_into_basis(axes, pose->gap);
    tlw_set_push_row(joints, 0, pose, axes.y, place.y);
    tlw_set_push_row(joints, 1, pose, axes.z, place.z);
    tlw_set_alignment_rows(joints, 2, pose);
    tl_each_row (row, layout.rigid, layout.count)
        tlw_set_push_row(joints, row, pose, axes.x, place.x);
}

TL_INLINE void tlw_set_distance_rows(tlw_joints *joints, tl_layout layout, const tlw_joint_pose *pose)
{
    tlw_float distance = tlw_length(pose->gap);
    tlw_vec3 direction = tlw_scale(pose->gap, 1.0F / (distance + 1e-20F));
    direction.y = tlw_pick(distance > 1e-12F, direction.y, tlw_splat(1));
    tl_each_row (row, 0, layout.count)
        tlw_set_push_row(joints, row, pose, direction, row < layout.rigid ? distance - joints->rest : distance);
}

/* How fast a unit impulse in one row moves another. */
TL_INLINE tlw_float tlw_row_yield(const tlw_joints *joints, tl_layout layout, int pushed, int seen)
{
    const tlw_joint_row *rows = joints->rows;
    tlw_float yield = tlw_angular_yield(&rows[pushed].levers, &rows[seen].levers);
    if (pushed < layout.pins && seen < layout.pins)
        return pushed != seen
                   ? yield
                   : yield + tlw_component(tlw_add(joints->ends.inverse_mass_a, joints->ends.inverse_mass_b), seen);
    if (tl_row_pushes(layout, pushed) && tl_row_pushes(layout, seen))
        return yield + tlw_linear_yield(&joints->ends, rows[pushed].direction, rows[seen].direction);
    return yield;
}

TL_INLINE int tl_entry(int row, int column)
{
    return row * (row + 1) / 2 + column;
}

/* Locked axes can leave a row with nothing to move that the rows before it do not. It is then given no mass. */
TL_INLINE void tlw_factor_block(tlw_joints *joints, tl_layout layout)
{
    tl_each_row (row, 0, layout.rigid) {
        tlw_float scaled[TL_MAX_RIGID_ROWS];
        tlw_float own = tlw_row_yield(joints, layout, row, row);
        tlw_float pivot = own;
        tl_each_row (column, 0, row) {
            scaled[column] = tlw_row_yield(joints, layout, row, column);
            tl_each_row (k, 0, column)
                scaled[column] -= scaled[k] * joints->factor[tl_entry(column, k)];
            joints->factor[tl_entry(row, column)] = scaled[column] * joints->factor[tl_entry(column, column)];
            pivot -= scaled[column] * joints->factor[tl_entry(row, column)];
        }
        joints->factor[tl_entry(row, row)] = tlw_reciprocal(tlw_when(pivot > 2e-6F * own, pivot));
    }
}

TL_INLINE void tlw_set_rows(tlw_joints *joints, tl_layout layout, const tlw_joint_pose *pose)
{
    joints->arm_a = pose->arm_a;
    joints->arm_b = pose->arm_b;
    tl_each_row (axis, 0, layout.pins)
        tlw_set_row(joints, axis, tlw_axis(axis),
                    (tlw_levers){tlw_cross_axis(pose->arm_a, axis), tlw_cross_axis(pose->arm_b, axis)},
                    tlw_component(pose->gap, axis));
    if (layout.kind == TL_JOINT_BALL && layout.count > layout.rigid)
        tlw_set_ball_rows(joints, pose);
    else if (layout.kind == TL_JOINT_HINGE)
        tlw_set_hinge_rows(joints, layout, pose);
    else if (layout.kind == TL_JOINT_SLIDER)
        tlw_set_slider_rows(joints, layout, pose);
    else if (layout.kind == TL_JOINT_WELD)
        tlw_set_alignment_rows(joints, 3, pose);
    else if (layout.kind == TL_JOINT_DISTANCE)
        tlw_set_distance_rows(joints, layout, pose);
    tlw_factor_block(joints, layout);
}

/* The frames after the bodies have moved so far since the step began. */
TL_OUTLINE void tlw_find_pose(const tl_batch *batch, const tlw_joints *joints, bool with_frames, tlw_joint_pose *pose)
{
    tlw_couple moved = {tlw_load_displacement(batch, &joints->ends.a), tlw_load_displacement(batch, &joints->ends.b)};
    const tlw_joint_pose *start = &joints->start;
    tlw_quat turn_a = tlw_rotation_by(tlw_triangle_apply_transposed(&joints->angular_a, moved.a.angular));
    tlw_quat turn_b = tlw_rotation_by(tlw_triangle_apply_transposed(&joints->angular_b, moved.b.angular));
    pose->arm_a = tlw_rotate(turn_a, start->arm_a);
    pose->arm_b = tlw_rotate(turn_b, start->arm_b);
    tlw_vec3 swung = tlw_sub(tlw_sub(pose->arm_b, start->arm_b), tlw_sub(pose->arm_a, start->arm_a));
    pose->gap = tlw_add(tlw_add(start->gap, tlw_sub(moved.b.linear, moved.a.linear)), swung);
    if (with_frames) {
        pose->frame_a = tlw_compose(turn_a, start->frame_a);
        pose->frame_b = tlw_compose(turn_b, start->frame_b);
    }
}

#endif
