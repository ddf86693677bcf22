#include "world/definition.h"

#include "craft/craft.h"
#include "world/mass.h"

/* So large that no impulse turns it, which lets the kernels treat a kinematic body like any other. */
#define KINEMATIC_MOMENT 0x1p80F

enum {
    TURN_LOCKS = TL_LOCK_TURN_X | TL_LOCK_TURN_Y | TL_LOCK_TURN_Z,
    ALL_LOCKS = TL_LOCK_X | TL_LOCK_Y | TL_LOCK_Z | TURN_LOCKS,
};

tl_body_def tl_body_def_default(void)
{
    return (tl_body_def){.motion = TL_MOTION_DYNAMIC, .rotation = TL_NO_ROTATION, .layers = 1, .mask = UINT32_MAX};
}

static bool has_valid_parts(const tl_body_def *def)
{
    bool valid = def->shape_count <= TL_MAX_SHAPES && tl_craft_def_is_valid(def);
    for (uint32_t i = 0; valid && i < def->shape_count; i++)
        valid = tl_shape_def_is_valid(&def->shapes[i]) &&
                (def->shapes[i].kind < TL_SHAPE_MESH || def->motion != TL_MOTION_DYNAMIC);

    return valid;
}

static bool is_valid(const tl_body_def *def)
{

    return def->motion <= TL_MOTION_KINEMATIC && tl_point_within(def->position, TL_MAX_BOUND) &&
           tl_is_rotation(def->rotation) && tl_within(def->velocity, TL_MAX_SPEED) &&
           tl_within(def->angular_velocity, TL_MAX_SPEED) && def->mass >= 0 && isfinite(def->charge) &&
           tl_within(def->center_of_mass, TL_MAX_LENGTH) && tl_in_range(def->linear_damping, 0, TL_MAX_DAMPING) &&
           tl_in_range(def->angular_damping, 0, TL_MAX_DAMPING) && def->locks <= ALL_LOCKS && has_valid_parts(def);
}

static tl_body_bounds attach_shapes(tl_body *body, const tl_body_def *def)
{
    body->shape_count = def->shape_count;
    if (def->shape_count == 0)
        return (tl_body_bounds){0};
    body->shapes = tl_allocate_small(def->shape_count * sizeof *body->shapes);
    body->thickness = INFINITY;
    tl_body_bounds bounds = {0};
    for (uint32_t i = 0; i < def->shape_count; i++) {
        const tl_shape *shape = &body->shapes[i];
        body->shapes[i] = tl_shape_make(&def->shapes[i], body->center_of_mass);
        body->thickness = tl_min(body->thickness, tl_shape_thickness(shape));
        body->has_sensor |= shape->sensor;
        body->flattest = shape->kind > body->flattest ? shape->kind : body->flattest;
        bounds.radius = tl_max(bounds.radius, shape->radius);
        bounds.reach = tl_max(bounds.reach, shape->reach);
    }
    tl_box cores = TL_EMPTY_BOX;
    for (const tl_shape *shape = body->shapes; shape < body->shapes + body->shape_count; shape++)
        cores = tl_box_union(cores, tl_box_inflate(tl_shape_box(shape, shape->pose), -shape->radius));
    bounds.thickness = body->thickness;
    bounds.middle = tl_box_center(cores);
    bounds.half = tl_magnitudes(tl_box_half(cores));
    return bounds;
}

/* 0 on the locked axes and 1 on the others, for the three locks from `first_lock` on. */
static tl_vec3 freedom(const tl_body_def *def, uint32_t first_lock)
{
    uint32_t locks = def->motion == TL_MOTION_DYNAMIC ? def->locks / first_lock : 0;
    return (tl_vec3){locks & 1 ? 0 : 1, locks & 2 ? 0 : 1, locks & 4 ? 0 : 1};
}

static tl_body_dynamics dynamics_of(const tl_body_def *def, const tl_body_mass *mass)
{
    tl_body_dynamics dynamics = {.moments = tl_uniform(KINEMATIC_MOMENT),
                                 .axes = mass->principal_axes,
                                 .turn_freedom = freedom(def, TL_LOCK_TURN_X)};
    if (def->motion == TL_MOTION_DYNAMIC) {
        dynamics.inverse_mass = tl_scale(freedom(def, TL_LOCK_X), 1 / mass->mass);
        dynamics.moments = mass->principal_moments;
        dynamics.linear_damping = def->linear_damping;
        dynamics.angular_damping = def->angular_damping;
    }
    return dynamics;
}

static tl_body_speed speed_of(const tl_body_def *def)
{
    if (def->motion == TL_MOTION_STATIC)
        return (tl_body_speed){0};
    return (tl_body_speed){.velocity = tl_times(def->velocity, freedom(def, TL_LOCK_X)),
                           .spin = tl_times(def->angular_velocity, freedom(def, TL_LOCK_TURN_X))};
}

tl_status tl_body_def_check(const tl_body_def *def, tl_body_mass *mass)
{
    return is_valid(def) ? tl_mass_of(def, mass) : TL_INVALID;
}

void tl_body_define(tl_world *world, uint32_t index, const tl_body_def *def, const tl_body_mass *mass)
{
    tl_body *body = &world->bodies.items[index];
    *body = (tl_body){.awake_slot = TL_NONE,
                      .neighbors = body->neighbors,
                      .joints = body->joints,
                      .mechanism = body->mechanism,
                      .carries = body->carries,
                      .motion = def->motion,
                      .report_contacts = def->report_contacts,
                      .generation = body->generation,
                      .center_of_mass = mass->center,
                      .mass = mass->mass,
                      .layers = def->layers,
                      .mask = def->mask,
                      .user = def->user};
    tl_quat rotation = tl_normalize(def->rotation);
    world->places.items[index] =
        (tl_body_place){.center = tl_displace(def->position, tl_rotate(rotation, mass->center)), .rotation = rotation};
    world->speeds.items[index] = speed_of(def);
    world->pulls.items[index] = (tl_pull){.charge = def->charge};
    world->dynamics.items[index] = dynamics_of(def, mass);
    world->bounds.items[index] = attach_shapes(body, def);
    world->nodes.items[index] = (tl_node){.mechanism = TL_NONE,
                                          .mass = mass->mass,
                                          .guided = def->motion == TL_MOTION_DYNAMIC && def->locks & TURN_LOCKS};
    tl_craft_attach(world, index, def);
}

void tl_body_undefine(tl_world *world, uint32_t index)
{
    tl_body *body = &world->bodies.items[index];
    tl_craft_detach(world, index);
    for (uint32_t i = 0; i < body->shape_count; i++)
        tl_shape_release(&body->shapes[i]);
    free(body->shapes);
    body->shapes = NULL;
    body->shape_count = 0;
}
