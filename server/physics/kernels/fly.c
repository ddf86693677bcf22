/* Free flight: half a kick, a drift, and half a kick with the forces as they have turned. */
#include "kernels/motion.h"

TL_INLINE tlw_vec3 spin_from(const tlw_bodies *bodies, tlw_basis basis, tlw_vec3 local_momentum)
{
    tlw_basis axes = tlw_basis_of(bodies->axes);
    return tlw_from_basis(basis, tlw_from_basis(axes, tlw_over(tlw_into_basis(axes, local_momentum), bodies->moments)));
}

TL_INLINE void kick(const tl_world *world, tlw_bodies *bodies, tlw_quat rotation, tlw_float linear_span,
                    tlw_float angular_span)
{
    tlw_basis basis = tlw_basis_of(rotation);
    tlw_screw loads = tlw_loads(world, bodies, basis);
    tlw_screw *speed = &bodies->speed;
    speed->linear = tlw_accelerate(speed->linear, tlw_acceleration(world, bodies, loads.linear), bodies->linear_damping,
                                   linear_span);
    speed->angular =
        tlw_accelerate(speed->angular, spin_from(bodies, basis, loads.angular), bodies->angular_damping, angular_span);
    if (bodies->any_drag) {
        tlw_screw impulse = tlw_drag_impulse(world, &bodies->drag, basis, *speed);
        *speed = tlw_screw_add(*speed, (tlw_screw){tlw_times(impulse.linear, bodies->inverse_mass),
                                                   spin_from(bodies, basis, impulse.angular)});
    }
}

void TL_KERNEL(fly)(tl_world *world, tl_worker *worker, const uint32_t *list, uint32_t count)
{
    float dt = world->dt;
    for (uint32_t first = 0; first < count; first += TL_LANES) {
        tlw_bodies bodies;
        tlw_load_bodies(&bodies, world, list + first, count - first);
        tlw_prepare_drags(world, &bodies, bodies.live, dt / 2);
        tlw_float linear_span = tlw_damped_span(bodies.linear_damping, dt / 2);
        tlw_float angular_span = tlw_damped_span(bodies.angular_damping, dt / 2);

        kick(world, &bodies, bodies.rotation, linear_span, angular_span);
        tlw_vec3 shift = tlw_scale(bodies.speed.linear, tlw_splat(dt));
        tlw_tumble tumble = tlw_tumble_for(&bodies, bodies.speed.angular, dt);
        bodies.speed.angular = tumble.spin;
        kick(world, &bodies, tumble.rotation, linear_span, angular_span);

        bodies.rest_time = bodies.borne = TLW_ZERO;
        tlw_store_bodies(world, worker, &bodies, shift, tumble.rotation);
    }
}
