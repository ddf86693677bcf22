/* Moves joints between the world's records and the solver's lanes. */
#ifndef TL_KERNELS_JOINT_RECORDS_H
#define TL_KERNELS_JOINT_RECORDS_H

#include "kernels/joint_rows.h"
#include "world/joints.h"

typedef struct tlw_joints_at {
    tlw_joints *joints;
    const tl_batch_item *items;
    uint32_t remaining;
} tlw_joints_at;

TL_OUTLINE void tlw_load_joints(const tl_world *world, const tl_batch *batch, tlw_joints_at at, tlw_float *forces)
{
    tlw_joints *joints = at.joints;
    tlw_quat items = tlw_load_items(at.items, at.remaining);
    tlw_indices index = tlw_as_indices(items.z);
    joints->ends.a = tlw_as_indices(items.x);
    joints->ends.b = tlw_as_indices(items.y);
    tlw_response a = tlw_load_response(batch, &joints->ends.a);
    tlw_response b = tlw_load_response(batch, &joints->ends.b);
    joints->ends.inverse_mass_a = a.inverse_mass;
    joints->ends.inverse_mass_b = b.inverse_mass;
    joints->angular_a = a.angular;
    joints->angular_b = b.angular;

    for (uint32_t i = TL_LANES; i < 2 * TL_LANES && i < at.remaining; i++)
        tl_prefetch(&world->joints.items[at.items[i].constraint], offsetof(tl_joint, def));
    tl_joint_ends ends[TL_LANES];
    for (uint32_t lane = 0; lane < TL_LANES; lane++)
        ends[lane] = tl_joint_ends_of(world, &world->joints.items[index.lane[lane]]);
    tlw_indices in_order = tlw_count_from(0);
    tlw_records places = tlw_records_at(ends, in_order.lane);
    tlw_quat rotation_a = tlw_gather(places, offsetof(tl_joint_ends, rotation_a));
    tlw_quat rotation_b = tlw_gather(places, offsetof(tl_joint_ends, rotation_b));
    tlw_quat arm_a = tlw_gather_field(world->joints, index, arm_a);
    tlw_quat arm_b = tlw_gather_field(world->joints, index, arm_b);
    tlw_joint_pose *start = &joints->start;
    start->arm_a = tlw_rotate(rotation_a, tlw_imaginary(arm_a));
    start->arm_b = tlw_rotate(rotation_b, tlw_imaginary(arm_b));
    start->gap = tlw_add(tlw_gather3(places, offsetof(tl_joint_ends, offset)), tlw_sub(start->arm_b, start->arm_a));
    start->frame_a = tlw_compose(rotation_a, tlw_gather_field(world->joints, index, frame_a));
    start->frame_b = tlw_compose(rotation_b, tlw_gather_field(world->joints, index, frame_b));

    tlw_quat spring = tlw_gather_field(world->joints, index, stiffness);
    joints->lower = arm_a.w;
    joints->upper = arm_b.w;
    joints->stiffness = spring.x;
    joints->damping = spring.y;
    joints->rest = spring.z;
    joints->cone = spring.w;
    joints->angle = tlw_gather_field(world->joints, index, memory.force).w;
    joints->push = joints->twist = TLW_ZERO3;
    tlw_quat halves[] = {tlw_gather_field(world->joints, index, memory.forces[0]),
                         tlw_gather_field(world->joints, index, memory.forces[4])};
    __builtin_memcpy(forces, halves, sizeof halves);
}

/* N and N m. Past this, a joint's numbers have run away, and it breaks however strong it is. */
#define TL_MOST_JOINT_FORCE 1e30F

/* The last pass's impulses stand for a substep and a half. */
TL_OUTLINE void tlw_store_joints(tl_world *world, tl_worker *worker, const tl_batch *batch, tlw_joints_at at, int rows)
{
    const tlw_joints *joints = at.joints;
    tlw_indices index = tlw_as_indices(tlw_load_items(at.items, at.remaining).z);
    tlw_float forces[TL_MAX_JOINT_ROWS] = {0};
    for (int i = 0; i < rows; i++)
        forces[i] = joints->rows[i].impulse * (1 / (1.5F * batch->span));
    tlw_scatter_field(world->joints, index, memory.forces[0],
                      tlw_plain_zeros((tlw_quat){forces[0], forces[1], forces[2], forces[3]}));
    tlw_scatter_field(world->joints, index, memory.forces[4],
                      tlw_plain_zeros((tlw_quat){forces[4], forces[5], forces[6], forces[7]}));

    tlw_vec3 force = tlw_scale(joints->push, tlw_splat(1 / world->dt));
    tlw_vec3 torque = tlw_scale(joints->twist, tlw_splat(1 / world->dt));
    tlw_float pull = tlw_length(force);
    tlw_float twist = tlw_length(torque);
    tlw_vec3 yield = tlw_add(joints->ends.inverse_mass_a, joints->ends.inverse_mass_b);
    /* A length overflows long before its components do. */
    tlw_float load = tlw_min(pull, tlw_splat(1e19F)) * tlw_max(yield.x, tlw_max(yield.y, yield.z));
    tlw_scatter_field(world->joints, index, memory.force, tlw_plain_zeros(tlw_quaternion(force, joints->angle)));
    tlw_scatter_field(world->joints, index, memory.torque, tlw_plain_zeros(tlw_quaternion(torque, load)));
    tlw_mask sane = tlw_within(force, TL_MOST_JOINT_FORCE) & tlw_within(torque, TL_MOST_JOINT_FORCE);
    for (uint32_t lane = 0; lane < tlw_live(at.remaining); lane++) {
        const tl_joint *joint = &world->joints.items[index.lane[lane]];
        world->links.items[joint->link].load = joint->memory.load;
        if (!sane[lane] || pull[lane] > joint->break_force || twist[lane] > joint->break_torque)
            tl_indices_add(&worker->overloaded, index.lane[lane]);
    }
}

#endif
