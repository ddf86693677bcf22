/* Forces and impulses at points. Forces are summed for each body as they are added. */
#include "craft/parts.h"
#include "math/matrix.h"
#include "world/activity.h"

tl_status tl_check_controllable(const tl_world *world, tl_body_id body)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return TL_NOT_FOUND;
    if (!tl_world_is_dynamic(world, body.index))
        return TL_NOT_DYNAMIC;
    return world->bodies.items[body.index].frozen ? TL_FROZEN : TL_OK;
}

/* Checks the push, and finds the lever arm in the body's frame. */
static tl_status check_push(const tl_world *world, tl_body_id body, const tl_push *push, tl_vec3 *arm)
{
    tl_status status = tl_check_controllable(world, body);
    if (status != TL_OK)
        return status;
    if (!tl_within(push->vector, TL_MAX_FORCE) || (push->has_point && !tl_within(push->point, TL_MAX_LENGTH)))
        return TL_INVALID;
    *arm = push->has_point ? tl_sub(push->point, world->bodies.items[body.index].center_of_mass) : (tl_vec3){0};
    return TL_OK;
}

static tl_push_sum *sum_for(tl_world *world, uint32_t body)
{
    tl_body_dynamics *dynamics = &world->dynamics.items[body];
    if (dynamics->push == 0) {
        dynamics->push = world->pushes.count;
        *tl_array_add(&world->pushes) = (tl_push_sum){.body = body};
    }
    return &world->pushes.items[dynamics->push];
}

void tl_drop_push(tl_world *world, uint32_t body)
{
    uint32_t push = world->dynamics.items[body].push;
    if (push == 0)
        return;
    world->dynamics.items[tl_array_swap_remove(&world->pushes, push).body].push = push;
    world->dynamics.items[body].push = 0;
}

void tl_add_world_force(tl_world *world, uint32_t body, tl_vec3 force, tl_vec3 arm)
{
    tl_push_sum *sum = sum_for(world, body);
    sum->world_force = tl_add(sum->world_force, force);
    for (int axis = 0; axis < 3; axis++)
        sum->levers[axis] += (tl_quad){force.x, force.y, force.z} * tl_component(arm, axis);
}

tl_status tl_body_add_force(tl_world *world, tl_body_id body, const tl_push *force)
{
    tl_vec3 arm;
    tl_status status = check_push(world, body, force, &arm);
    if (status != TL_OK)
        return status;
    tl_wake(world, body.index);
    if (force->local) {
        tl_push_sum *sum = sum_for(world, body.index);
        sum->local_force = tl_add(sum->local_force, force->vector);
        sum->local_torque = tl_add(sum->local_torque, tl_cross(arm, force->vector));
    } else {
        tl_add_world_force(world, body.index, force->vector, arm);
    }
    return TL_OK;
}

/* A lock takes its axis out of the inertia tensor, which is not the same as taking it out of the inverse. */
bool tl_factor_inertia(const tl_world *world, uint32_t body, double factor[9])
{
    const tl_body_dynamics *dynamics = &world->dynamics.items[body];
    tl_vec3 freedom = dynamics->turn_freedom;
    tl_tensor inertia = {0};
    const double moments[] = {dynamics->moments.x, dynamics->moments.y, dynamics->moments.z};
    tl_tensor_add_principal(&inertia, tl_compose(world->places.items[body].rotation, dynamics->axes), moments);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            factor[3 * row + column] = inertia.at[row][column] *
                                       (row == column ? 1 : tl_component(freedom, row) * tl_component(freedom, column));
    return tl_cholesky_factor(factor, 3);
}

static tl_vec3 spin_from(const tl_world *world, uint32_t body, tl_vec3 momentum)
{
    double factor[9];
    if (!tl_factor_inertia(world, body, factor))
        return (tl_vec3){0};
    tl_vec3 felt = tl_times(momentum, world->dynamics.items[body].turn_freedom);
    double spin[] = {felt.x, felt.y, felt.z};
    tl_cholesky_solve(factor, 3, spin);
    return (tl_vec3){(float)spin[0], (float)spin[1], (float)spin[2]};
}

tl_status tl_body_apply_impulse(tl_world *world, tl_body_id body, const tl_push *impulse)
{
    tl_vec3 arm;
    tl_status status = check_push(world, body, impulse, &arm);
    if (status != TL_OK)
        return status;
    tl_quat rotation = world->places.items[body.index].rotation;
    tl_vec3 momentum = impulse->local ? tl_rotate(rotation, impulse->vector) : impulse->vector;
    tl_body_speed *speed = &world->speeds.items[body.index];
    tl_vec3 velocity = tl_add(speed->velocity, tl_times(momentum, world->dynamics.items[body.index].inverse_mass));
    tl_vec3 spin = tl_add(speed->spin, spin_from(world, body.index, tl_cross(tl_rotate(rotation, arm), momentum)));
    if (!tl_within(velocity, TL_MAX_SPEED) || !tl_within(spin, TL_MAX_SPEED))
        return TL_INVALID;
    tl_wake(world, body.index);
    speed->velocity = velocity;
    speed->spin = spin;
    return TL_OK;
}
