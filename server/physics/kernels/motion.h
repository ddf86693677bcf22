/* Bodies in lanes, and the laws of motion that free flight and the solver share. */
#ifndef TL_KERNELS_MOTION_H
#define TL_KERNELS_MOTION_H

#include "craft/craft.h"
#include "kernels/kernels.h"
#include "math/gather.h"

/* A linear and an angular part: velocity and spin, force and torque, or their changes. */
typedef struct tlw_screw {
    tlw_vec3 linear, angular;
} tlw_screw;

typedef struct tlw_bodies {
    tlw_indices index;
    uint32_t live; /* The lanes from here on repeat the last body. */
    tlw_quat rotation;
    tlw_screw speed;
    tlw_float rest_time, borne;
    tlw_vec3 inverse_mass, moments;
    tlw_quat axes;
    tlw_float linear_damping, angular_damping;
    tlw_screw thrust;
    tlw_indices push, drag;
    bool any_push, any_drag;
} tlw_bodies;

TL_INLINE tlw_screw tlw_screw_add(tlw_screw a, tlw_screw b)
{
    return (tlw_screw){tlw_add(a.linear, b.linear), tlw_add(a.angular, b.angular)};
}

TL_INLINE tlw_screw tlw_screw_sub(tlw_screw a, tlw_screw b)
{
    return (tlw_screw){tlw_sub(a.linear, b.linear), tlw_sub(a.angular, b.angular)};
}

#define tlw_gather_field(array, indices, field) \
    tlw_gather(tlw_records_at((array).items, (indices).lane), offsetof(__typeof__(*(array).items), field))

#define tlw_scatter_field(array, indices, field, value) \
    tlw_scatter(tlw_records_at((array).items, (indices).lane), offsetof(__typeof__(*(array).items), field), value)

TL_INLINE void tlw_load_bodies(tlw_bodies *bodies, const tl_world *world, const uint32_t *list, uint32_t remaining)
{
    tlw_indices index = tlw_take(list, remaining);
    tlw_quat velocity = tlw_gather_field(world->speeds, index, velocity);
    tlw_quat spin = tlw_gather_field(world->speeds, index, spin);
    tlw_quat inverse_mass = tlw_gather_field(world->dynamics, index, inverse_mass);
    tlw_quat moments = tlw_gather_field(world->dynamics, index, moments);
    tlw_quat thrust = tlw_gather_field(world->dynamics, index, thrust);
    tlw_quat thrust_torque = tlw_gather_field(world->dynamics, index, thrust_torque);
    bodies->index = index;
    bodies->live = tlw_live(remaining);
    bodies->rotation = tlw_gather_field(world->places, index, rotation);
    bodies->speed = (tlw_screw){tlw_imaginary(velocity), tlw_imaginary(spin)};
    bodies->borne = spin.w;
    bodies->rest_time = velocity.w;
    bodies->inverse_mass = tlw_imaginary(inverse_mass);
    bodies->moments = tlw_imaginary(moments);
    bodies->axes = tlw_gather_field(world->dynamics, index, axes);
    bodies->linear_damping = inverse_mass.w;
    bodies->angular_damping = moments.w;
    bodies->thrust = (tlw_screw){tlw_imaginary(thrust), tlw_imaginary(thrust_torque)};
    bodies->push = tlw_as_indices(thrust.w);
    bodies->drag = tlw_as_indices(thrust_torque.w);
    bodies->any_push = tlw_bits((tlw_mask)thrust.w != 0);
    bodies->any_drag = tlw_bits((tlw_mask)thrust_torque.w != 0);
}

/* The thrust and the commanded forces, were the bodies so turned. The force is in the world's frame, and the torque in
 * the body's. */
TL_INLINE tlw_screw tlw_loads(const tl_world *world, const tlw_bodies *bodies, tlw_basis basis)
{
    if (!bodies->any_push)
        return (tlw_screw){tlw_from_basis(basis, bodies->thrust.linear), bodies->thrust.angular};
    tlw_records pushes = tlw_records_at(world->pushes.items, bodies->push.lane);
    tlw_vec3 local_force = tlw_add(bodies->thrust.linear, tlw_gather3(pushes, offsetof(tl_push_sum, local_force)));
    tlw_vec3 torque = tlw_add(bodies->thrust.angular, tlw_gather3(pushes, offsetof(tl_push_sum, local_torque)));
    for (int axis = 0; axis < 3; axis++) {
        tlw_vec3 lever = tlw_gather3(pushes, offsetof(tl_push_sum, levers) + axis * sizeof(tl_quad));
        torque = tlw_add(torque, tlw_cross(tlw_splat3(tl_along(axis, 1)), tlw_into_basis(basis, lever)));
    }
    return (tlw_screw){
        tlw_add(tlw_from_basis(basis, local_force), tlw_gather3(pushes, offsetof(tl_push_sum, world_force))), torque};
}

/* With what the potentials add to it. */
TL_INLINE tlw_vec3 tlw_gravity(const tl_world *world, const tlw_bodies *bodies)
{
    tlw_vec3 gravity = tlw_splat3(world->def.gravity);
    if (world->field.potentials.count == 0)
        return gravity;
    return tlw_add(gravity, tlw_imaginary(tlw_gather_field(world->pulls, bodies->index, acceleration)));
}

TL_INLINE tlw_vec3 tlw_acceleration(const tl_world *world, const tlw_bodies *bodies, tlw_vec3 force)
{
    tlw_vec3 gravity = tlw_gravity(world, bodies);
    tlw_vec3 inverse_mass = bodies->inverse_mass;
    tlw_vec3 felt = {tlw_when(inverse_mass.x > 0, gravity.x), tlw_when(inverse_mass.y > 0, gravity.y),
                     tlw_when(inverse_mass.z > 0, gravity.z)};
    return tlw_add(felt, tlw_times(force, inverse_mass));
}

/* (1 - exp(-damping * span)) / damping, with the exponential as 1 over its series, which is stable for any damping. */
TL_INLINE tlw_float tlw_damped_span(tlw_float damping, float span)
{
    tlw_float x = damping * span;
    tlw_float series = 1.0F + x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24)));
    return span * (series / (1.0F + x * series));
}

/* The solution of v' = acceleration - damping * v. */
TL_INLINE tlw_vec3 tlw_accelerate(tlw_vec3 velocity, tlw_vec3 acceleration, tlw_float damping, tlw_float damped_span)
{
    return tlw_add_scaled(velocity, tlw_add_scaled(acceleration, velocity, -damping), damped_span);
}

TL_INLINE void tlw_prepare_drags(const tl_world *world, const tlw_bodies *bodies, uint32_t count, float span)
{
    for (uint32_t lane = 0; lane < count && bodies->any_drag; lane++)
        if (bodies->drag.lane[lane] != 0 && world->drags.items[bodies->drag.lane[lane]].span != span)
            tl_prepare_drag(world, bodies->index.lane[lane], span);
}

/* The impulse of the thrusters' drag in one kick: the linear part in the world's frame, the angular in the body's. */
TL_INLINE tlw_screw tlw_drag_impulse(const tl_world *world, const tlw_indices *drag, tlw_basis basis, tlw_screw speed)
{
    tlw_records drags = tlw_records_at(world->drags.items, drag->lane);
    tlw_vec3 velocity = tlw_into_basis(basis, speed.linear);
    tlw_vec3 spin = tlw_into_basis(basis, speed.angular);
    tlw_float parts[6];
    for (size_t row = 0; row < 6; row++)
        parts[row] = -(tlw_dot(tlw_gather3(drags, 2 * row * sizeof(tl_quad)), velocity) +
                       tlw_dot(tlw_gather3(drags, (2 * row + 1) * sizeof(tl_quad)), spin));
    return (tlw_screw){tlw_from_basis(basis, (tlw_vec3){parts[0], parts[1], parts[2]}), {parts[3], parts[4], parts[5]}};
}

/* Turns a frame about its own x axis, and the momentum, which is given in that frame, the other way. */
TL_INLINE void tlw_turn_about_x(tlw_quat *turn, tlw_vec3 *momentum, tlw_float angle)
{
    tlw_half_angle half = tlw_halve(angle);
    tlw_float s = half.sine;
    tlw_float c = half.cosine;
    tlw_float sine = 2.0F * s * c;
    tlw_float versine = 2.0F * s * s;
    tlw_quat q = *turn;
    tlw_vec3 m = *momentum;
    *turn = (tlw_quat){q.x * c + q.w * s, q.y * c + q.z * s, q.z * c - q.y * s, q.w * c - q.x * s};
    *momentum = (tlw_vec3){m.x, m.y + (m.z * sine - m.y * versine), m.z - (m.y * sine + m.z * versine)};
}

/* The same about z, by renaming the axes. */
TL_INLINE void tlw_turn_about_z(tlw_quat *turn, tlw_vec3 *momentum, tlw_float angle)
{
    tlw_quat q = {turn->z, turn->x, turn->y, turn->w};
    tlw_vec3 m = {momentum->z, momentum->x, momentum->y};
    tlw_turn_about_x(&q, &m, angle);
    *turn = (tlw_quat){q.y, q.z, q.x, q.w};
    *momentum = (tlw_vec3){m.y, m.z, m.x};
}

typedef struct tlw_tumble {
    tlw_quat rotation;
    tlw_vec3 spin;
} tlw_tumble;

/* Rotation without torque. The energy is split into that of a ball with the middle moment, and what the other two axes
 * add to it. Each part alone is a plain turn, so angular momentum is kept and the energy stays bounded. For a body with
 * two equal moments it is exact. */
TL_INLINE tlw_tumble tlw_tumble_for(const tlw_bodies *bodies, tlw_vec3 spin, float span)
{
    tlw_quat rotation = bodies->rotation;
    tlw_basis axes = tlw_basis_of(bodies->axes);
    tlw_vec3 ratios = {bodies->moments.x / bodies->moments.y, tlw_splat(1), bodies->moments.z / bodies->moments.y};
    tlw_vec3 excess = {1.0F / ratios.x - 1.0F, TLW_ZERO, 1.0F / ratios.z - 1.0F};
    tlw_vec3 momentum = tlw_times(tlw_into_basis(axes, tlw_unrotate(rotation, spin)), ratios);
    tlw_vec3 as_ball = tlw_sub(spin, tlw_rotate(rotation, tlw_from_basis(axes, tlw_times(momentum, excess))));

    tlw_quat turn = {TLW_ZERO, TLW_ZERO, TLW_ZERO, tlw_splat(1)};
    tlw_turn_about_x(&turn, &momentum, excess.x * momentum.x * (span / 2));
    tlw_turn_about_z(&turn, &momentum, excess.z * momentum.z * span);
    tlw_turn_about_x(&turn, &momentum, excess.x * momentum.x * (span / 2));

    rotation = tlw_compose(rotation, tlw_quaternion(tlw_from_basis(axes, tlw_imaginary(turn)), turn.w));
    rotation = tlw_normalize(tlw_compose(tlw_rotation_by(tlw_scale(as_ball, tlw_splat(span))), rotation));
    return (tlw_tumble){rotation,
                        tlw_add(as_ball, tlw_rotate(rotation, tlw_from_basis(axes, tlw_times(momentum, excess))))};
}

/* The same bound as on a new body, so that any state can be given to one. */
TL_INLINE tlw_mask tlw_is_sane(tlw_screw speed)
{
    return tlw_within(speed.linear, TL_MAX_SPEED) & tlw_within(speed.angular, TL_MAX_SPEED);
}

/* Stores the step's outcome. A body that has left the bounds is listed as lost, and so is one whose numbers have run
 * away, which stays where it was. */
TL_INLINE void tlw_store_bodies(tl_world *world, tl_worker *worker, const tlw_bodies *bodies, tlw_vec3 shift,
                                tlw_quat rotation)
{
    tlw_quat old = bodies->rotation;
    tlw_float agreement = tlw_dot(tlw_imaginary(old), tlw_imaginary(rotation)) + old.w * rotation.w;
    tlw_mask sane = tlw_is_sane(bodies->speed) & (tlw_abs(agreement) < 2) & (tlw_length_squared(shift) < 1e17F);
    tlw_float sign = tlw_pick(agreement < 0, tlw_splat(-1), tlw_splat(1));
    rotation = (tlw_quat){tlw_pick(sane, rotation.x * sign, old.x), tlw_pick(sane, rotation.y * sign, old.y),
                          tlw_pick(sane, rotation.z * sign, old.z), tlw_pick(sane, rotation.w * sign, old.w)};
    tlw_scatter_field(world->places, bodies->index, rotation, tlw_plain_zeros(rotation));
    tlw_scatter_field(world->speeds, bodies->index, velocity,
                      tlw_plain_zeros(tlw_quaternion(bodies->speed.linear, bodies->rest_time)));
    tlw_scatter_field(world->speeds, bodies->index, spin,
                      tlw_plain_zeros(tlw_quaternion(bodies->speed.angular, bodies->borne)));

    tlw_quat travel = tlw_plain_zeros(tlw_quaternion(tlw_when3(sane, shift), TLW_ZERO));
    tlw_scatter_field(world->places, bodies->index, travel, travel);
    for (uint32_t lane = 0; lane < bodies->live; lane++) {
        tl_body_place *place = &world->places.items[bodies->index.lane[lane]];
        place->center = tl_displace(place->center, place->travel);
        if (!sane[lane] || !tl_point_between(place->center, world->def.bounds_min, world->def.bounds_max))
            tl_indices_add(&worker->lost, bodies->index.lane[lane]);
    }
}

#endif
