/* The bodies' side of the substeps.
 *
 * Each substep starts from the impulses of the one before. What those did to a body is just the difference that the
 * solver made to its speed, so a kick adds that again, and no pass over the constraints is needed for it. */
#include "kernels/solver_body.h"

typedef struct bundle {
    tlw_screw acceleration;
    tlw_screw unforced; /* The speed, less what the constraints have given it since the last kick. */
    tlw_screw initial;  /* What they gave it as the step began. */
    tlw_float linear_damping, angular_damping;
    tlw_float linear_span, angular_span;
    tlw_vec3 precession; /* How the spin would change through the step without any torque. */
    tlw_quat midway;     /* The rotation at which forces are taken. */
    tlw_indices drag;
    bool any_drag;
} bundle;

size_t TL_KERNEL(body_bundle_size)(void)
{
    return sizeof(bundle);
}

/* The Cholesky factor of the inertia in the world's frame. A locked axis is cut loose from the others. */
TL_INLINE tlw_triangle factor_inertia(const tlw_bodies *bodies, tlw_vec3 freedom)
{
    tlw_basis axes = tlw_basis_of(tlw_compose(bodies->rotation, bodies->axes));
    tlw_vec3 x = {axes.x.x, axes.y.x, axes.z.x};
    tlw_vec3 y = {axes.x.y, axes.y.y, axes.z.y};
    tlw_vec3 z = {axes.x.z, axes.y.z, axes.z.z};
    tlw_vec3 moments = bodies->moments;
    tlw_float least = tlw_min(moments.x, moments.z);
    tlw_triangle factor;
    factor.diagonal.x = tlw_sqrt(tlw_dot(tlw_times(x, x), moments));
    factor.yx = freedom.y * freedom.x * tlw_dot(tlw_times(y, x), moments) / factor.diagonal.x;
    factor.zx = freedom.z * freedom.x * tlw_dot(tlw_times(z, x), moments) / factor.diagonal.x;
    factor.diagonal.y = tlw_sqrt(tlw_max(tlw_dot(tlw_times(y, y), moments) - factor.yx * factor.yx, least));
    factor.zy = (freedom.z * freedom.y * tlw_dot(tlw_times(z, y), moments) - factor.zx * factor.yx) / factor.diagonal.y;
    factor.diagonal.z =
        tlw_sqrt(tlw_max(tlw_dot(tlw_times(z, z), moments) - factor.zx * factor.zx - factor.zy * factor.zy, least));
    return factor;
}

TL_INLINE tlw_triangle invert(const tlw_triangle *factor, tlw_vec3 freedom)
{
    tlw_triangle inverse = {.diagonal = tlw_over(freedom, factor->diagonal)};
    inverse.yx = -factor->yx * inverse.diagonal.x * inverse.diagonal.y;
    inverse.zy = -factor->zy * inverse.diagonal.y * inverse.diagonal.z;
    inverse.zx = -(factor->zx * inverse.diagonal.x + factor->zy * inverse.yx) * inverse.diagonal.z;
    return inverse;
}

TL_INLINE void store_response(const tl_batch *batch, const tlw_indices *slots, const tlw_response *response)
{
    const tlw_triangle *angular = &response->angular;
    tlw_scatter_field(batch->responses, *slots, inverse_mass,
                      tlw_quaternion(response->inverse_mass, response->acceleration));
    tlw_scatter_field(batch->responses, *slots, diagonal, tlw_quaternion(angular->diagonal, TLW_ZERO));
    tlw_scatter_field(batch->responses, *slots, below, ((tlw_quat){angular->yx, angular->zx, angular->zy, TLW_ZERO}));
}

/* A mechanism has already taken all forces into account for its bodies. */
static void follow_guides(const tl_batch *batch, const tlw_indices *slots, const tlw_triangle *factor, bundle *lanes)
{
    tlw_quat linear = tlw_gather_field(batch->guides, *slots, linear);
    tlw_vec3 angular = tlw_imaginary(tlw_gather_field(batch->guides, *slots, angular));
    tlw_mask unguided = linear.w == 0;
    lanes->acceleration = (tlw_screw){
        tlw_add(tlw_when3(unguided, lanes->acceleration.linear), tlw_imaginary(linear)),
        tlw_add(tlw_when3(unguided, lanes->acceleration.angular), tlw_triangle_apply_transposed(factor, angular))};
    lanes->linear_damping = tlw_when(unguided, lanes->linear_damping);
    lanes->angular_damping = tlw_when(unguided, lanes->angular_damping);
    tlw_each (lane)
        lanes->drag.lane[lane] &= (uint32_t)unguided[lane];
}

static void load(const tl_world *world, const tl_batch *batch, bundle *lanes, uint32_t first)
{
    tlw_bodies bodies;
    tlw_load_bodies(&bodies, world, batch->bodies.items + first, batch->bodies.count - first);
    tlw_prepare_drags(world, &bodies, bodies.live, batch->span / 2);
    tlw_vec3 freedom = tlw_imaginary(tlw_gather_field(world->dynamics, bodies.index, turn_freedom));
    tlw_triangle factor = factor_inertia(&bodies, freedom);
    tlw_response response = {.inverse_mass = bodies.inverse_mass, .angular = invert(&factor, freedom)};

    tlw_vec3 spin = bodies.speed.angular;
    tlw_vec3 precession = tlw_sub(tlw_tumble_for(&bodies, spin, world->dt).spin, spin);
    lanes->precession = tlw_triangle_apply_transposed(&factor, tlw_when3(tlw_length_squared(freedom) == 3, precession));
    lanes->midway = tlw_compose(tlw_rotation_by(tlw_scale(spin, tlw_splat(world->dt / 2))), bodies.rotation);
    tlw_basis basis = tlw_basis_of(lanes->midway);
    tlw_screw loads = tlw_loads(world, &bodies, basis);
    tlw_vec3 torque = tlw_triangle_apply(&response.angular, tlw_from_basis(basis, loads.angular));
    lanes->acceleration = (tlw_screw){tlw_acceleration(world, &bodies, loads.linear),
                                      tlw_add_scaled(torque, lanes->precession, tlw_splat(1 / world->dt))};
    lanes->unforced = (tlw_screw){bodies.speed.linear, tlw_triangle_apply_transposed(&factor, spin)};
    lanes->linear_damping = bodies.linear_damping;
    lanes->angular_damping = bodies.angular_damping;

    lanes->drag = bodies.drag;
    lanes->any_drag = bodies.any_drag;

    tlw_indices slots = tlw_count_from(first);
    if (batch->articulated)
        follow_guides(batch, &slots, &factor, lanes);
    lanes->linear_span = tlw_damped_span(lanes->linear_damping, batch->span / 2);
    lanes->angular_span = tlw_damped_span(lanes->angular_damping, batch->span / 2);
    response.acceleration = tlw_length(lanes->acceleration.linear);
    store_response(batch, &slots, &response);
    tlw_store_speed(batch, &slots, lanes->unforced);
    tlw_each (lane)
        batch->states.items[first + lane].shift = batch->states.items[first + lane].turn = (tl_quad){0};
}

static tlw_screw drag(const tl_world *world, const tl_batch *batch, const bundle *lanes, const tlw_indices *slots,
                      tlw_screw speed)
{
    tlw_response response = tlw_load_response(batch, slots);
    tlw_basis basis = tlw_basis_of(lanes->midway);
    tlw_screw plain = {speed.linear, tlw_triangle_apply_transposed(&response.angular, speed.angular)};
    tlw_screw impulse = tlw_drag_impulse(world, &lanes->drag, basis, plain);
    return tlw_screw_add(speed,
                         (tlw_screw){tlw_times(impulse.linear, response.inverse_mass),
                                     tlw_triangle_apply(&response.angular, tlw_from_basis(basis, impulse.angular))});
}

/* Half a substep of forces, with what the constraints are expected to give in that time. */
TL_INLINE tlw_screw half_kick(const tl_world *world, const tl_batch *batch, const bundle *lanes,
                              const tlw_indices *slots, tlw_screw speed, tlw_screw given)
{
    speed.linear = tlw_accelerate(speed.linear, lanes->acceleration.linear, lanes->linear_damping, lanes->linear_span);
    speed.angular =
        tlw_accelerate(speed.angular, lanes->acceleration.angular, lanes->angular_damping, lanes->angular_span);
    speed = tlw_screw_add(speed, given);
    return lanes->any_drag ? drag(world, batch, lanes, slots, speed) : speed;
}

static void kick(const tl_world *world, const tl_batch *batch, bundle *lanes, uint32_t first)
{
    tlw_indices slots = tlw_count_from(first);
    tlw_screw speed = tlw_load_speed(batch, &slots);
    tlw_screw given = tlw_screw_sub(speed, lanes->unforced);
    if (batch->substep == 0) {
        lanes->initial = given;
        speed = half_kick(world, batch, lanes, &slots, lanes->unforced, given);
    } else {
        if (tl_tops_up_before_kick(batch))
            given = tlw_screw_add(given, lanes->initial);
        tlw_screw half = {tlw_scale(given.linear, tlw_splat(0.5F)), tlw_scale(given.angular, tlw_splat(0.5F))};
        speed = half_kick(world, batch, lanes, &slots, speed, half);
        speed = half_kick(world, batch, lanes, &slots, speed, half);
    }
    lanes->unforced = tlw_screw_sub(speed, given);
    tlw_store_speed(batch, &slots, speed);
}

static void drift(const tl_world *world, const tl_batch *batch, const bundle *lanes, uint32_t first)
{
    tlw_each (lane) {
        tl_solver_body *body = &batch->states.items[first + lane];
        body->shift += body->velocity * batch->span;
        body->turn += body->spin * batch->span;
    }
    if (tl_tops_up_after_drift(batch)) {
        tlw_indices slots = tlw_count_from(first);
        tlw_screw speed = tlw_load_speed(batch, &slots);
        tlw_store_speed(batch, &slots, half_kick(world, batch, lanes, &slots, speed, lanes->initial));
    }
}

/* The inertia stood still through the step while the body turned. For a thin body in a fast spin that could add energy,
 * so the spin is held to the energy that the impulses account for. */
TL_INLINE tlw_vec3 without_gain(const tlw_bodies *bodies, tlw_quat rotation, tlw_vec3 spin, tlw_float twice_energy)
{
    tlw_vec3 principal = tlw_unrotate(tlw_compose(rotation, bodies->axes), spin);
    tlw_float actual = tlw_dot(tlw_times(principal, principal), bodies->moments);
    return tlw_scale(spin, tlw_pick(actual > twice_energy * 1.00001F, tlw_sqrt(twice_energy / actual), tlw_splat(1)));
}

TL_INLINE void list_strays(const tl_world *world, tl_worker *worker, const tlw_bodies *bodies, tlw_vec3 shift)
{
    tlw_vec3 predicted = tlw_imaginary(tlw_gather_field(world->places, bodies->index, travel));
    tlw_float safe = tlw_gather_field(world->bounds, bodies->index, low).w / 2;
    tlw_mask strayed = tlw_min(tlw_length_squared(tlw_sub(shift, predicted)), tlw_length_squared(shift)) > safe * safe;
    for (uint32_t bits = tlw_live_bits(strayed, bodies->live); bits; bits &= bits - 1)
        tl_indices_add(&worker->strays, bodies->index.lane[__builtin_ctz(bits)]);
}

static void finish(tl_world *world, tl_worker *worker, const tl_batch *batch, const bundle *lanes, uint32_t first)
{
    tlw_bodies bodies;
    tlw_load_bodies(&bodies, world, batch->bodies.items + first, batch->own_count - first);
    tlw_indices slots = tlw_count_from(first);
    tlw_vec3 precession = lanes->precession;
    for (uint32_t lane = bodies.live; lane < TL_LANES; lane++) {
        slots.lane[lane] = slots.lane[lane - 1];
        precession.x[lane] = precession.x[lane - 1];
        precession.y[lane] = precession.y[lane - 1];
        precession.z[lane] = precession.z[lane - 1];
    }
    tlw_response response = tlw_load_response(batch, &slots);
    tlw_screw speed = tlw_load_speed(batch, &slots);
    tlw_screw moved = tlw_load_displacement(batch, &slots);
    tlw_quat turn = tlw_rotation_by(tlw_triangle_apply_transposed(&response.angular, moved.angular));
    tlw_quat rotation = tlw_normalize(tlw_compose(turn, bodies.rotation));
    tlw_vec3 spin = tlw_triangle_apply_transposed(&response.angular, speed.angular);
    spin = without_gain(&bodies, rotation, spin, tlw_length_squared(tlw_sub(speed.angular, precession)));
    tlw_vec3 gravity = tlw_gravity(world, &bodies);
    tlw_float fall = tlw_dot(tlw_sub(speed.linear, bodies.speed.linear), gravity);
    bodies.borne = tlw_when(fall < tlw_length_squared(gravity) * (world->dt / 2), tlw_splat(1));
    bodies.speed = (tlw_screw){speed.linear, spin};

    tlw_float size =
        tlw_gather_field(world->bounds, bodies.index, middle).w + tlw_gather_field(world->bounds, bodies.index, half).w;
    tlw_mask still = tlw_length(speed.linear) + tlw_length(spin) * size <
                     tlw_gather_field(world->dynamics, bodies.index, turn_freedom).w;
    bodies.rest_time = tlw_when(still, bodies.rest_time + world->dt);
    list_strays(world, worker, &bodies, moved.linear);
    tlw_store_bodies(world, worker, &bodies, moved.linear, rotation);
}

void TL_KERNEL(move_bodies)(tl_world *world, tl_worker *worker, const tl_batch *batch, tl_body_stage stage,
                            uint32_t first, uint32_t end)
{
    for (bundle *lanes = (bundle *)batch->memory.items + first / TL_LANES; first < end; first += TL_LANES, lanes++) {
        switch (stage) {
        case TL_LOAD_BODIES:
            load(world, batch, lanes, first);
            break;
        case TL_KICK:
            kick(world, batch, lanes, first);
            break;
        case TL_DRIFT:
            drift(world, batch, lanes, first);
            break;
        case TL_FINISH_BODIES:
            finish(world, worker, batch, lanes, first);
            break;
        }
    }
}
