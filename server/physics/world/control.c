#include "world/control.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "world/activity.h"

/* m/s. Weak thrust takes long to build up speed, and must not be slept through, so under thrust the limit is lower. */
#define REST_SPEED 0.01F
#define REST_SPEED_UNDER_THRUST 0.0002F

static bool is_valid_thruster(const tl_thruster_def *def)
{
    return tl_within(def->position, TL_MAX_LENGTH) && tl_is_direction(def->direction) &&
           tl_in_range(def->max_force, 0, TL_MAX_FORCE) && tl_in_range(def->drag, 0, TL_MAX_FORCE) &&
           tl_in_range(def->throttle, -1, 1);
}

bool tl_craft_def_is_valid(const tl_body_def *def)
{
    bool valid = def->thruster_count <= TL_MAX_THRUSTERS;
    for (uint32_t i = 0; valid && i < def->thruster_count; i++)
        valid = is_valid_thruster(&def->thrusters[i]);
    return valid;
}

static uint32_t thruster_count(const tl_body *body)
{
    return body->craft ? body->craft->thruster_count : 0;
}

static void sum_thrust(const tl_body *body, tl_body_dynamics *dynamics)
{
    dynamics->thrust = dynamics->thrust_torque = (tl_vec3){0};
    dynamics->rest_speed = REST_SPEED;
    for (uint32_t i = 0; i < thruster_count(body) && body->motion == TL_MOTION_DYNAMIC; i++) {
        const tl_thruster *thruster = &body->craft->thrusters[i];
        tl_vec3 force = tl_scale(thruster->direction, thruster->throttle * thruster->max_force);
        dynamics->thrust = tl_add(dynamics->thrust, force);
        dynamics->thrust_torque = tl_add(dynamics->thrust_torque, tl_cross(thruster->arm, force));
        if (thruster->throttle != 0)
            dynamics->rest_speed = REST_SPEED_UNDER_THRUST;
    }
}

void tl_craft_attach(tl_world *world, uint32_t body, const tl_body_def *def)
{
    const tl_thruster_def *defs = def->thrusters;
    uint32_t count = def->thruster_count;
    tl_body *carrier = &world->bodies.items[body];
    tl_body_dynamics *dynamics = &world->dynamics.items[body];
    if (count > 0) {
        carrier->craft = tl_allocate_aligned(sizeof(tl_craft) + count * sizeof(tl_thruster));
        carrier->craft->thruster_count = count;
    }
    for (uint32_t i = 0; i < count; i++) {
        carrier->craft->thrusters[i] =
            (tl_thruster){tl_sub(defs[i].position, carrier->center_of_mass), tl_unit(defs[i].direction),
                          defs[i].max_force, defs[i].drag, defs[i].throttle};
        if (defs[i].drag > 0 && dynamics->drag == 0 && carrier->motion == TL_MOTION_DYNAMIC) {
            dynamics->drag = world->drags.count;
            *tl_array_add(&world->drags) = (tl_drag){0};
        }
    }
    sum_thrust(carrier, dynamics);
}

void tl_craft_detach(tl_world *world, uint32_t body)
{
    free(world->bodies.items[body].craft);
    world->bodies.items[body].craft = NULL;
}

uint64_t tl_craft_hash(const tl_world *world, uint32_t body, uint64_t seed)
{
    const tl_craft *craft = world->bodies.items[body].craft;
    return craft ? XXH3_64bits_withSeed(craft->thrusters, craft->thruster_count * sizeof(tl_thruster), seed) : seed;
}

static tl_status check_controllable(const tl_world *world, tl_body_id body)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return TL_NOT_FOUND;
    if (!tl_world_is_dynamic(world, body.index))
        return TL_NOT_DYNAMIC;
    return world->bodies.items[body.index].frozen ? TL_FROZEN : TL_OK;
}

tl_status tl_body_set_throttle(tl_world *world, tl_body_id body, uint32_t thruster, float throttle)
{
    tl_status status = check_controllable(world, body);
    if (status != TL_OK)
        return status;
    tl_body *carrier = &world->bodies.items[body.index];
    if (thruster >= thruster_count(carrier))
        return TL_NOT_FOUND;
    if (!tl_in_range(throttle, -1, 1))
        return TL_INVALID;
    carrier->craft->thrusters[thruster].throttle = throttle;
    sum_thrust(carrier, &world->dynamics.items[body.index]);
    tl_wake(world, body.index);
    return TL_OK;
}

tl_status tl_body_get_throttle(const tl_world *world, tl_body_id body, uint32_t thruster, float *throttle)
{
    if (tl_world_find_body(world, body) == TL_NONE || thruster >= thruster_count(&world->bodies.items[body.index]))
        return TL_NOT_FOUND;
    *throttle = world->bodies.items[body.index].craft->thrusters[thruster].throttle;
    return TL_OK;
}

/* Checks the push, wakes the body, and finds the lever arm in the body's frame. */
static tl_status begin_push(tl_world *world, tl_body_id body, const tl_push *push, tl_vec3 *arm)
{
    tl_status status = check_controllable(world, body);
    if (status != TL_OK)
        return status;
    if (!tl_within(push->vector, TL_MAX_FORCE) || (push->has_point && !tl_within(push->point, TL_MAX_LENGTH)))
        return TL_INVALID;
    *arm = push->has_point ? tl_sub(push->point, world->bodies.items[body.index].center_of_mass) : (tl_vec3){0};
    tl_wake(world, body.index);
    return TL_OK;
}

tl_status tl_body_add_force(tl_world *world, tl_body_id body, const tl_push *force)
{
    tl_vec3 arm;
    tl_status status = begin_push(world, body, force, &arm);
    if (status != TL_OK)
        return status;
    tl_body_dynamics *dynamics = &world->dynamics.items[body.index];
    if (dynamics->push == 0) {
        dynamics->push = world->pushes.count;
        *tl_array_add(&world->pushes) = (tl_push_sum){.body = body.index};
    }
    tl_push_sum *sum = &world->pushes.items[dynamics->push];
    if (force->local) {
        sum->local_force = tl_add(sum->local_force, force->vector);
        sum->local_torque = tl_add(sum->local_torque, tl_cross(arm, force->vector));
    } else {
        sum->world_force = tl_add(sum->world_force, force->vector);
        for (int axis = 0; axis < 3; axis++)
            sum->levers[axis] += (tl_quad){force->vector.x, force->vector.y, force->vector.z} * tl_component(arm, axis);
    }
    return TL_OK;
}

void tl_clear_pushes(tl_world *world)
{
    for (; world->pushes.count > 1; world->pushes.count--)
        world->dynamics.items[world->pushes.items[world->pushes.count - 1].body].push = 0;
}

static tl_vec3 spin_from(const tl_body_dynamics *dynamics, tl_quat rotation, tl_vec3 momentum)
{
    if (tl_length_squared(dynamics->turn_freedom) == 3) {
        tl_vec3 principal = tl_unrotate(dynamics->axes, tl_unrotate(rotation, momentum));
        return tl_rotate(rotation, tl_rotate(dynamics->axes, tl_over(principal, dynamics->moments)));
    }
    /* A lock takes its axis out of the inertia tensor, which is not the same as taking it out of the inverse. */
    tl_tensor inertia = {0};
    const double moments[] = {dynamics->moments.x, dynamics->moments.y, dynamics->moments.z};
    tl_tensor_add_principal(&inertia, tl_compose(rotation, dynamics->axes), moments);
    double matrix[9];
    double spin[3];
    for (int row = 0; row < 3; row++) {
        double is_free = tl_component(dynamics->turn_freedom, row);
        spin[row] = is_free * tl_component(momentum, row);
        for (int column = 0; column < 3; column++)
            matrix[3 * row + column] =
                inertia.at[row][column] * (row == column ? 1 : is_free * tl_component(dynamics->turn_freedom, column));
    }
    if (!tl_cholesky_factor(matrix, 3))
        return (tl_vec3){0};
    tl_cholesky_solve(matrix, 3, spin);
    return (tl_vec3){(float)spin[0], (float)spin[1], (float)spin[2]};
}

tl_status tl_body_apply_impulse(tl_world *world, tl_body_id body, const tl_push *impulse)
{
    tl_vec3 arm;
    tl_status status = begin_push(world, body, impulse, &arm);
    if (status != TL_OK)
        return status;
    const tl_body_dynamics *dynamics = &world->dynamics.items[body.index];
    tl_quat rotation = world->places.items[body.index].rotation;
    tl_vec3 momentum = impulse->local ? tl_rotate(rotation, impulse->vector) : impulse->vector;
    tl_body_speed *speed = &world->speeds.items[body.index];
    speed->velocity = tl_add(speed->velocity, tl_times(momentum, dynamics->inverse_mass));
    speed->spin = tl_add(speed->spin, spin_from(dynamics, rotation, tl_cross(tl_rotate(rotation, arm), momentum)));
    return TL_OK;
}
