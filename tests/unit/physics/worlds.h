/* Short ways to build and read worlds. */
#ifndef TL_TESTS_WORLDS_H
#define TL_TESTS_WORLDS_H

#include <stdlib.h>

#include "math/vec.h"
#include "testing.h"

#define G 9.81
#define DT (1.0 / 60)

#define assert_ok(status) assert_int_equal(status, TL_OK)
#define assert_near3(got, want_x, want_y, want_z, tolerance) \
    do {                                                     \
        __auto_type seen = (got);                            \
        assert_near(seen.x, want_x, tolerance);              \
        assert_near(seen.y, want_y, tolerance);              \
        assert_near(seen.z, want_z, tolerance);              \
    } while (0)

static inline tl_world *world_from(tl_world_def def)
{
    tl_world *world = NULL;
    assert_ok(tl_world_create(&def, &world));
    return world;
}

static inline tl_world *empty_space(void)
{
    tl_world_def def = tl_world_def_default();
    def.gravity = (tl_vec3){0};
    return world_from(def);
}

static inline tl_shape_def box(float x, float y, float z)
{
    tl_shape_def shape = tl_shape_def_default(TL_SHAPE_BOX);
    shape.size = (tl_vec3){x, y, z};
    return shape;
}

static inline tl_shape_def sphere(float radius)
{
    tl_shape_def shape = tl_shape_def_default(TL_SHAPE_SPHERE);
    shape.radius = radius;
    return shape;
}

static inline tl_shape_def capsule(float radius, float length)
{
    tl_shape_def shape = tl_shape_def_default(TL_SHAPE_CAPSULE);
    shape.radius = radius;
    shape.length = length;
    return shape;
}

static inline tl_shape_def made_of(tl_shape_def shape, float friction, float restitution)
{
    shape.friction = friction;
    shape.restitution = restitution;
    return shape;
}

/* The definition may leave out its rotation, layers and mask. */
static inline tl_body_id add_shapes(tl_world *world, const tl_shape_def *shapes, uint32_t count, tl_body_def def)
{
    def.rotation = tl_is_rotation(def.rotation) ? def.rotation : TL_NO_ROTATION;
    def.layers = def.layers ? def.layers : 1;
    def.mask = def.mask ? def.mask : UINT32_MAX;
    def.shapes = shapes;
    def.shape_count = count;
    tl_body_id body = {0};
    assert_ok(tl_body_create(world, &def, &body));
    return body;
}

static inline tl_body_id add(tl_world *world, tl_shape_def shape, tl_body_def def)
{
    return add_shapes(world, &shape, 1, def);
}

/* Gravity, and a floor whose top is y = 0. */
static inline tl_world *earth(float friction)
{
    tl_world *world = world_from(tl_world_def_default());
    add(world, made_of(box(400, 4, 400), friction, 0), (tl_body_def){.motion = TL_MOTION_STATIC, .position.y = -2});
    return world;
}

static inline void run(tl_world *world, int steps)
{
    for (int i = 0; i < steps; i++)
        tl_world_step(world);
}

static inline tl_body_state state_of(const tl_world *world, tl_body_id body)
{
    tl_body_state state;
    assert_ok(tl_body_get_state(world, body, &state));
    return state;
}

static inline tl_quat turned(float x, float y, float z, double angle)
{
    return tl_quaternion(tl_scale(tl_unit((tl_vec3){x, y, z}), (float)sin(angle / 2)), (float)cos(angle / 2));
}

static inline tl_vec3 random_vector(uint64_t *seed, double size)
{
    float x = (float)random_between(seed, -size, size);
    float y = (float)random_between(seed, -size, size);
    return (tl_vec3){x, y, (float)random_between(seed, -size, size)};
}

static inline tl_quat random_rotation(uint64_t *seed)
{
    tl_vec3 axis = random_vector(seed, 1);
    return turned(axis.x, axis.y, axis.z, random_between(seed, 0, 2 * M_PI));
}

/* A sphere, a capsule or a box, about a meter across. */
static inline tl_shape_def random_shape(uint64_t *seed)
{
    tl_vec3 size = tl_add(random_vector(seed, 0.3), tl_uniform(0.7F));
    const tl_shape_def shapes[] = {sphere(size.x / 2), capsule(size.x / 3, size.y), box(size.x, size.y, size.z)};
    return shapes[random_bits(seed) % 3];
}

typedef struct momenta {
    tl_vec3 linear, angular; /* The latter about the world's origin. */
} momenta;

static inline momenta momenta_of(const tl_world *world, const tl_body_id *bodies, size_t count)
{
    momenta total = {0};
    for (size_t i = 0; i < count; i++) {
        tl_body_mass mass;
        assert_ok(tl_body_get_mass(world, bodies[i], &mass));
        tl_body_state state = state_of(world, bodies[i]);
        tl_quat axes = tl_compose(state.rotation, mass.principal_axes);
        tl_vec3 center = tl_add(tl_offset((tl_point){0}, state.position), tl_rotate(state.rotation, mass.center));
        tl_vec3 linear = tl_scale(state.velocity, mass.mass);
        tl_vec3 own = tl_rotate(axes, tl_times(tl_unrotate(axes, state.angular_velocity), mass.principal_moments));
        total.linear = tl_add(total.linear, linear);
        total.angular = tl_add(total.angular, tl_add(own, tl_cross(center, linear)));
    }
    return total;
}

static inline double total_energy(const tl_world *world)
{
    tl_energy energy = tl_world_energy(world);
    return energy.kinetic + energy.potential;
}

#endif
