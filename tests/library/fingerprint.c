/* Prints hashes of one world's course. Every compiler and CPU must print the same. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "everything.h"

enum { STEPS = 240, STEPS_PER_LINE = 10, STEP_OF_SAVE = 60 };

/* FNV-1a. */
static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

#define mix_value(hash, value) mix(hash, &(value), sizeof(value))

static uint64_t mix_events(uint64_t hash, const tl_world *world, uint32_t *kinds)
{
    size_t count = 0;
    const tl_event *events = tl_world_events(world, &count);
    for (const tl_event *event = events; count > 0; count--, event++) {
        *kinds |= 1U << event->kind;
        hash = mix_value(mix_value(hash, event->kind), event->impulse);
        hash = mix_value(mix_value(hash, event->a), event->b);
    }
    return hash;
}

static uint64_t mix_hit(uint64_t hash, const tl_hit *hit)
{
    return mix_value(mix_value(mix_value(mix_value(hash, hit->body), hit->distance), hit->point), hit->normal);
}

static uint64_t mix_queries(uint64_t hash, tl_world *world)
{
    for (int x = -12; x < 6; x++) {
        const tl_point origin = {x, 8, 0.3};
        const tl_vec3 path = {0.5F, -10, 1};
        tl_hit hit;
        must(tl_world_cast_ray(world, origin, path, NULL, &hit));
        hash = mix_hit(hash, &hit);

        const tl_shape_kind kinds[] = {TL_SHAPE_SPHERE, TL_SHAPE_CAPSULE, TL_SHAPE_BOX};
        tl_shape_def shape = tl_shape_def_default(kinds[abs(x) % 3]);
        shape.size = (tl_vec3){0.5F, 0.3F, 0.7F};
        shape.radius = shape.length = 0.4F;
        shape.rotation = (tl_quat){0.1F, 0.2F, 0.3F, 1};
        must(tl_world_cast_shape(world, &shape, origin, path, NULL, &hit));
        insist(hit.body.generation != 0, "a shape cast at the floor hits something");
        hash = mix_hit(hash, &hit);

        const tl_body_id *bodies = NULL;
        size_t count = 0;
        must(tl_world_overlap(world, &shape, hit.point, NULL, &bodies, &count));
        hash = mix(hash, bodies, count * sizeof *bodies);
    }
    return hash;
}

/* A copy of the world by way of a save, whose bytes must be the same everywhere too. */
static tl_world *restored(const tl_world *world, const tl_world_def *def)
{
    size_t size = 0;
    void *save = tl_world_save(world, &size);
    printf("save %016" PRIx64 "\n", mix(1, save, size));
    tl_world *copy = make_everything(def, world);
    must(tl_world_restore(copy, save, size));
    free(save);
    return copy;
}

static tl_body_id add_ball(tl_world *world, tl_point position)
{
    tl_shape_def ball = tl_shape_def_default(TL_SHAPE_SPHERE);
    ball.radius = 0.3F;
    tl_body_def def = tl_body_def_default();
    def.position = position;
    def.shapes = &ball;
    def.shape_count = 1;
    tl_body_id body;
    must(tl_body_create(world, &def, &body));
    return body;
}

/* A double pendulum on a stop, among balls in a well that uses every function of an expression. */
static uint64_t hash_lagrangian_world(void)
{
    tl_world_def def = tl_world_def_default();
    tl_world *world;
    must(tl_world_create(&def, &world));
    const char *well = "2 * (x^2 + y^2 + z^2) + exp(sin(x + t)) * log(2 + y^2) + atan2(z, 3)^2 + (2 + cos(y))^1.5";
    must(tl_world_add_potential(world, &(tl_potential_def){.expression = well}));
    for (int i = 0; i < 20; i++)
        add_ball(world, (tl_point){0.7 * i - 7, 1, 0.02 * i});
    const tl_turn_def turn = {{1, 2, 3}, "a * b"};
    const tl_placement_def bobs[] = {
        {add_ball(world, (tl_point){0}), {"sin(a)", "-cos(a)", "0"}, &turn, 1},
        {add_ball(world, (tl_point){0}), {"sin(a) + sin(b)", "-cos(a) - cos(b)", "0"}, NULL, 0}};
    tl_mechanism_def rig = {.coordinates = (tl_coordinate_def[]){{"a", 1, 0}, {"b", 0.5, 3}},
                            .coordinate_count = 2,
                            .bodies = bobs,
                            .body_count = 2,
                            .constraints = &(tl_constraint_def){"a + 0.4", true},
                            .constraint_count = 1};
    tl_mechanism_id id;
    tl_mechanism_fault fault;
    must(tl_mechanism_create(world, &rig, &id, &fault));
    for (int step = 0; step < 200; step++)
        tl_world_step(world);
    uint64_t hash = tl_world_hash(world);
    tl_world_destroy(world);
    return hash;
}

int main(void)
{
    printf("mechanisms and potentials %016" PRIx64 "\n", hash_lagrangian_world());
    tl_world_def def = tl_world_def_default();
    tl_world *world = make_everything(&def, NULL);
    tl_world *copy = NULL;
    uint64_t reports = 1;
    uint32_t kinds = 0;
    for (int step = 1; step <= STEPS; step++) {
        tl_world_step(world);
        reports = mix_events(reports, world, &kinds);
        if (copy)
            tl_world_step(copy);
        if (step == STEP_OF_SAVE)
            copy = restored(world, &def);
        if (step % STEPS_PER_LINE == 0) {
            reports = mix_queries(reports, world);
            printf("step %d: world %016" PRIx64 ", events and queries %016" PRIx64 "\n", step, tl_world_hash(world),
                   reports);
            insist(!copy || tl_world_hash(copy) == tl_world_hash(world), "a restored world goes on bit for bit");
        }
    }

    tl_body_state sleeper;
    must(tl_body_get_state(world, SLEEPER, &sleeper));
    insist(sleeper.asleep, "a body has slept");
    uint32_t wanted = 1U << TL_EVENT_CONTACT_BEGIN | 1U << TL_EVENT_SENSOR_EXIT | 1U << TL_EVENT_JOINT_BROKEN;
    insist((kinds & wanted) == wanted, "contacts, sensors and joints have reported");
    tl_world_destroy(world);
    tl_world_destroy(copy);
    return 0;
}
