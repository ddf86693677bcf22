#include "everything.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 17, HEAP = 240, LINKS = 40, HOVERCRAFT = 20 };

#define ROCKET ((tl_body_id){1001, 1})

void insist(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "failed: %s\n", what);
        abort();
    }
}

/* From -1 to 1. It is a function of `n` alone, as compilers evaluate arguments in different orders. */
static float noise(uint32_t n)
{
    n = (n + 1) * 2654435761U;
    n = (n ^ n >> 15) * 2246822519U;
    return (float)(n >> 8) / 0x1p23F - 1;
}

static tl_vec3 noise3(uint32_t n)
{
    return (tl_vec3){noise(3 * n), noise(3 * n + 1), noise(3 * n + 2)};
}

static tl_shape_def shape_of(tl_shape_kind kind, tl_vec3 size, tl_geometry *geometry)
{
    tl_shape_def shape = tl_shape_def_default(kind);
    shape.size = size;
    shape.radius = size.x / 2;
    shape.length = size.y;
    shape.geometry = geometry;
    return shape;
}

static tl_body_def body_at(tl_motion motion, double x, double y, double z)
{
    tl_body_def def = tl_body_def_default();
    def.motion = motion;
    def.position = (tl_point){x, y, z};
    return def;
}

static tl_body_id add(tl_world *world, tl_body_def def, tl_shape_def shape)
{
    def.shapes = &shape;
    def.shape_count = 1;
    tl_body_id body;
    must(tl_body_create(world, &def, &body));
    return body;
}

/* A floor, with hills and a low pyramid on it, a paddle that stirs, and a sensor that the heap falls through. */
static void add_level(tl_world *world)
{
    add(world, body_at(TL_MOTION_STATIC, 0, -1, 0), shape_of(TL_SHAPE_BOX, (tl_vec3){200, 2, 200}, NULL));

    float heights[SAMPLES * SAMPLES];
    for (uint32_t i = 0; i < SAMPLES * SAMPLES; i++)
        heights[i] = 0.2F * noise(i);
    tl_geometry *hills;
    must(tl_heightfield_create(heights, SAMPLES, SAMPLES, 0.75F, &hills));
    add(world, body_at(TL_MOTION_STATIC, -12, 0.3, -6), shape_of(TL_SHAPE_HEIGHTFIELD, (tl_vec3){0}, hills));
    tl_geometry_release(hills);

    const tl_vec3 corners[] = {{0, 0.6F, 0}, {-3, 0, -6}, {-3, 0, 6}, {3, 0, 6}, {3, 0, -6}};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};
    tl_geometry *pyramid;
    must(tl_mesh_create(corners, 5, triangles, 4, &pyramid));
    add(world, body_at(TL_MOTION_STATIC, 3, 0, 0), shape_of(TL_SHAPE_MESH, (tl_vec3){0}, pyramid));
    tl_geometry_release(pyramid);

    tl_body_def paddle = body_at(TL_MOTION_KINEMATIC, 0, 0.9, 0);
    paddle.angular_velocity.y = 1;
    add(world, paddle, shape_of(TL_SHAPE_BOX, (tl_vec3){5, 0.6F, 0.3F}, NULL));

    tl_shape_def gate = shape_of(TL_SHAPE_BOX, (tl_vec3){8, 0.2F, 8}, NULL);
    gate.sensor = true;
    add(world, body_at(TL_MOTION_STATIC, 0, 2.5, 0), gate);
}

static void add_heap(tl_world *world)
{
    tl_vec3 points[40];
    for (uint32_t i = 0; i < 40; i++)
        points[i] = (tl_vec3){0.3F * noise3(i).x, 0.25F * noise3(i).y, 0.35F * noise3(i).z};
    tl_geometry *rock;
    must(tl_hull_create(points, 40, &rock));
    for (uint32_t i = 0; i < HEAP; i++) {
        div_t row = div((int)i, 9);
        div_t layer = div(row.quot, 9);
        tl_body_def def = body_at(TL_MOTION_DYNAMIC, 1.1 * row.rem - 4.4, 2 + 1.1 * layer.quot, 1.1 * layer.rem - 4.4);
        def.rotation = (tl_quat){noise3(i).x, noise3(i).y, noise3(i).z, 0.5F};
        def.angular_velocity = noise3(HEAP + i);
        def.velocity.y = i == HEAP - 1 ? -300 : 0;
        def.angular_damping = 0.1F;
        def.locks = i % 31 ? 0 : TL_LOCK_TURN_X | TL_LOCK_Z;
        def.mask = i % 37 ? UINT32_MAX : 1;
        def.layers = i % 41 ? 1 : 2;
        def.report_contacts = i % 5 == 0;
        tl_shape_kind kind = (tl_shape_kind)(i % 4);
        tl_shape_def shape = shape_of(kind, (tl_vec3){0.5F, 0.4F, 0.7F}, kind == TL_SHAPE_HULL ? rock : NULL);
        shape.restitution = i % 17 ? 0 : 0.6F;
        add(world, def, shape);
    }
    tl_geometry_release(rock);

    tl_body_def sleeper = body_at(TL_MOTION_DYNAMIC, 60, 0.5, 0);
    sleeper.id = SLEEPER;
    add(world, sleeper, shape_of(TL_SHAPE_BOX, (tl_vec3){1, 1, 1}, NULL));
}

/* Chains of five links, with each kind of joint. Some have limits or springs, and one breaks. */
static void add_chains(tl_world *world, const tl_world *earlier)
{
    tl_body_id last = {0};
    for (int i = 0; i < LINKS; i++) {
        div_t place = div(i, 5);
        tl_point pivot = {20 + place.rem, 6, 2 * place.quot};
        tl_joint_def def = tl_joint_def_default((tl_joint_kind)((place.quot + place.rem) % 5));
        def.a = place.rem ? last : (tl_body_id){0};
        def.b = last = add(world, body_at(TL_MOTION_DYNAMIC, pivot.x + 0.5, pivot.y, pivot.z),
                           shape_of(TL_SHAPE_BOX, (tl_vec3){0.8F, 0.2F, 0.3F}, NULL));
        must(tl_joint_frame_at(world, def.a, pivot, (tl_vec3){0, 0.3F, 1}, &def.frame_a));
        pivot.x += def.kind == TL_JOINT_DISTANCE ? 0.25 : 0;
        must(tl_joint_frame_at(world, def.b, pivot, (tl_vec3){0, 0.3F, 1}, &def.frame_b));
        def.rest = def.kind == TL_JOINT_DISTANCE ? 0.25F : 0;
        if (def.kind != TL_JOINT_WELD && i % 2) {
            def.lower = def.kind == TL_JOINT_DISTANCE ? 0.1F : -0.4F;
            def.upper = 0.4F;
            def.stiffness = 500;
            def.damping = 20;
        }
        if (def.kind == TL_JOINT_BALL && i % 3)
            def.cone = 0.5F;
        if (i == 0)
            def.break_force = 1000;
        def.id = (tl_joint_id){(uint32_t)i, 1};
        tl_joint_state state = {0};
        if (earlier)
            must(tl_joint_get_state(earlier, def.id, &state));
        def.broken = state.broken;
        tl_joint_id joint;
        must(tl_joint_create(world, &def, &joint));
    }
}

static void add_craft(tl_world *world, const tl_world *earlier)
{
    const tl_thruster_def engine = {.position = {0, -1, 0},
                                    .direction = {0, 1, 0},
                                    .max_force = 900,
                                    .drag = 1,
                                    .throttle = 1,
                                    .gimbal_cone = 0.2F,
                                    .aim = {0.02F, 1, 0.01F},
                                    .fuel_rate = 2};
    const tl_fin_def tail = {.position = {0, -1, 0}, .rotation = {0.1F, 0, 0, 1}, .drag = {9, 0, 7}};
    tl_body_def rocket = body_at(TL_MOTION_DYNAMIC, -40, 1, 0);
    rocket.mass = 40;
    rocket.thrusters = &engine;
    rocket.thruster_count = 1;
    rocket.craft = (tl_craft_def){.fuel = 2.51, .fins = &tail, .fin_count = 1};
    rocket.id = ROCKET;
    if (earlier)
        must(tl_body_get_fuel(earlier, ROCKET, &rocket.craft.fuel));
    add(world, rocket, shape_of(TL_SHAPE_CAPSULE, (tl_vec3){0.6F, 1.4F, 0}, NULL));

    tl_ray_def springs[4];
    for (int i = 0; i < 4; i++)
        springs[i] = (tl_ray_def){.position = {i & 1 ? 0.4F : -0.4F, 0, i & 2 ? 0.4F : -0.4F},
                                  .direction = {0, -1, 0},
                                  .length = 1,
                                  .stiffness = 500,
                                  .damping = 50};
    for (int i = 0; i < HOVERCRAFT; i++) {
        div_t place = div(i, 5);
        tl_body_def def = body_at(TL_MOTION_DYNAMIC, -11 + 1.5 * place.quot, 1.5, 2 * place.rem - 4);
        def.velocity.x = 1;
        def.mass = 20;
        def.has_inertia = true;
        def.inertia = (tl_inertia){3, 5, 4, 0.1F, 0, 0.2F};
        def.craft = (tl_craft_def){.rays = springs, .ray_count = 4};
        add(world, def, shape_of(TL_SHAPE_BOX, (tl_vec3){1, 0.2F, 1}, NULL));
    }
}

tl_world *make_everything(const tl_world_def *def, const tl_world *earlier)
{
    tl_world *world;
    must(tl_world_create(def, &world));
    add_level(world);
    add_heap(world);
    add_chains(world, earlier);
    add_craft(world, earlier);
    return world;
}
