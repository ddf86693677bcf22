/* Reading bodies. */
#include "world/world.h"

tl_status tl_body_get_state(const tl_world *world, tl_body_id body, tl_body_state *state)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return TL_NOT_FOUND;
    const tl_body *found = &world->bodies.items[body.index];
    const tl_body_place *place = &world->places.items[body.index];
    *state = (tl_body_state){
        .position = tl_displace(place->center, tl_negate(tl_rotate(place->rotation, found->center_of_mass))),
        .rotation = place->rotation,
        .velocity = world->speeds.items[body.index].velocity,
        .angular_velocity = world->speeds.items[body.index].spin,
        .asleep = found->asleep,
        .frozen = found->frozen,
        .user = found->user,
    };
    return TL_OK;
}

tl_status tl_body_get_mass(const tl_world *world, tl_body_id body, tl_body_mass *mass)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return TL_NOT_FOUND;
    const tl_body *found = &world->bodies.items[body.index];
    const tl_body_dynamics *dynamics = &world->dynamics.items[body.index];
    tl_vec3 moments = found->motion == TL_MOTION_DYNAMIC ? dynamics->moments : (tl_vec3){0};
    *mass = (tl_body_mass){
        .mass = found->mass,
        .center = found->center_of_mass,
        .principal_moments = moments,
        .principal_axes = dynamics->axes,
    };
    return TL_OK;
}

tl_status tl_body_local_point(const tl_world *world, tl_body_id body, tl_point point, tl_vec3 *local)
{
    tl_body_state state;
    tl_status status = tl_body_get_state(world, body, &state);
    if (status == TL_OK)
        *local = tl_unrotate(state.rotation, tl_offset(state.position, point));
    return status;
}
