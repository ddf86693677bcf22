/* Thrusters and their fuel. Thrust is summed for a body as it is set, so a step visits only the thrusters that burn. */
#include "craft/parts.h"
#include "world/activity.h"

/* m/s. Weak thrust takes long to build up speed, and must not be slept through, so under thrust the limit is lower. */
#define REST_SPEED 0.01F
#define REST_SPEED_UNDER_THRUST 0.0002F

/* rad. An aim on the cone's edge stays valid when it is written with four digits. */
#define CONE_TOLERANCE 1e-4F

/* Less than this share of a step's burn is the rounding of the steps before, and goes with the last one. */
#define DREGS 1e-6

tl_vec3 tl_unit_aim(tl_vec3 aim, tl_vec3 unit_direction)
{
    return tl_add(tl_within(aim, 0) ? unit_direction : tl_unit(aim), (tl_vec3){0});
}

/* It compares chords, as a cosine cannot tell small angles apart. */
bool tl_aim_is_valid(tl_vec3 aim, tl_vec3 direction, float gimbal_cone)
{
    return (tl_within(aim, 0) || tl_is_direction(aim)) &&
           tl_length(tl_sub(tl_unit_aim(aim, direction), direction)) <= 2 * tl_halve(gimbal_cone + CONE_TOLERANCE).sine;
}

/* `fed` is the share of the step for which the fuel lasts. */
static void sum_thrust(tl_craft *craft, tl_body_dynamics *dynamics, float fed)
{
    dynamics->thrust = dynamics->thrust_torque = (tl_vec3){0};
    craft->flow = 0;
    tl_array_each (thruster, &craft->thrusters) {
        float throttle = thruster->fuel_rate > 0 ? thruster->throttle * fed : thruster->throttle;
        tl_vec3 force = tl_scale(thruster->aim, throttle * thruster->max_force);
        dynamics->thrust = tl_add(dynamics->thrust, force);
        dynamics->thrust_torque = tl_add(dynamics->thrust_torque, tl_cross(thruster->arm, force));
        craft->flow += (double)tl_abs(thruster->throttle) * thruster->fuel_rate;
        if (throttle != 0)
            dynamics->rest_speed = REST_SPEED_UNDER_THRUST;
    }
}

void tl_update_thrust(tl_world *world, uint32_t body)
{
    tl_craft *craft = world->bodies.items[body].craft;
    world->dynamics.items[body].rest_speed = REST_SPEED;
    if (craft && tl_world_is_dynamic(world, body))
        sum_thrust(craft, &world->dynamics.items[body], craft->fuel > 0 ? 1 : 0);
}

static void weigh_with(tl_world *world, uint32_t body, double fuel)
{
    tl_body *carrier = &world->bodies.items[body];
    const tl_craft *craft = carrier->craft;
    tl_body_dynamics *dynamics = &world->dynamics.items[body];
    double mass = craft->dry_mass + fuel;
    world->nodes.items[body].mass = carrier->mass = (float)mass;
    tl_vec3 old = dynamics->inverse_mass;
    tl_vec3 freedom = {old.x > 0 ? 1 : 0, old.y > 0 ? 1 : 0, old.z > 0 ? 1 : 0};
    dynamics->inverse_mass = tl_scale(freedom, 1 / carrier->mass);
    dynamics->moments = tl_scale(craft->dry_moments, (float)(mass / craft->dry_mass));
    world->drags.items[dynamics->drag].span = 0; /* It was prepared for another mass. */
}

void tl_update_mass(tl_world *world, uint32_t body)
{
    weigh_with(world, body, world->bodies.items[body].craft->fuel);
}

static double burn_of(const tl_world *world, const tl_craft *craft)
{
    double wanted = craft->flow / world->def.rate;
    return craft->fuel < wanted * (1 + DREGS) ? craft->fuel : wanted;
}

/* A step moves with the mass that is left halfway through its burn, which is the midpoint rule. */
void tl_begin_burn(tl_world *world, uint32_t body)
{
    tl_craft *craft = world->bodies.items[body].craft;
    double burn = burn_of(world, craft);
    if (burn == 0)
        return;
    weigh_with(world, body, craft->fuel - burn / 2);
    if (burn == craft->fuel)
        sum_thrust(craft, &world->dynamics.items[body], (float)(burn * world->def.rate / craft->flow));
}

void tl_end_burn(tl_world *world, uint32_t body)
{
    tl_craft *craft = world->bodies.items[body].craft;
    double burn = burn_of(world, craft);
    if (burn == 0)
        return;
    craft->fuel -= burn;
    tl_update_mass(world, body);
    if (craft->fuel == 0)
        tl_update_thrust(world, body);
    world->speeds.items[body].rest_time = 0;
}

static tl_thruster *find_thruster(const tl_world *world, tl_body_id body, uint32_t thruster)
{
    tl_craft *craft = tl_world_find_body(world, body) == TL_NONE ? NULL : world->bodies.items[body.index].craft;
    return craft && thruster < craft->thrusters.count ? &craft->thrusters.items[thruster] : NULL;
}

/* A frozen body keeps its controls for when it is freed, so they must still be able to change. */
static tl_status find_controllable(tl_world *world, tl_body_id body, uint32_t thruster, tl_thruster **found)
{
    tl_status status = tl_check_controllable(world, body);
    if (status != TL_OK && status != TL_FROZEN)
        return status;
    *found = find_thruster(world, body, thruster);
    return *found ? TL_OK : TL_NOT_FOUND;
}

tl_status tl_body_set_throttle(tl_world *world, tl_body_id body, uint32_t thruster, float throttle)
{
    tl_thruster *found = NULL;
    tl_status status = find_controllable(world, body, thruster, &found);
    if (status != TL_OK)
        return status;
    if (!tl_in_range(throttle, -1, 1))
        return TL_INVALID;
    found->throttle = throttle + 0.0F;
    tl_update_thrust(world, body.index);
    tl_wake(world, body.index);
    return TL_OK;
}

tl_status tl_body_get_throttle(const tl_world *world, tl_body_id body, uint32_t thruster, float *throttle)
{
    const tl_thruster *found = find_thruster(world, body, thruster);
    if (!found)
        return TL_NOT_FOUND;
    *throttle = found->throttle;
    return TL_OK;
}

tl_status tl_body_aim_thruster(tl_world *world, tl_body_id body, uint32_t thruster, tl_vec3 aim)
{
    tl_thruster *found = NULL;
    tl_status status = find_controllable(world, body, thruster, &found);
    if (status != TL_OK)
        return status;
    if (!tl_aim_is_valid(aim, found->direction, found->gimbal_cone))
        return TL_INVALID;
    found->aim = tl_unit_aim(aim, found->direction);
    tl_update_thrust(world, body.index);
    tl_wake(world, body.index);
    return TL_OK;
}

tl_status tl_body_get_fuel(const tl_world *world, tl_body_id body, double *fuel)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return TL_NOT_FOUND;
    const tl_craft *craft = world->bodies.items[body.index].craft;
    *fuel = craft ? craft->fuel : 0;
    return TL_OK;
}
