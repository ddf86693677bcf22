/* Contacts with meshes and heightfields, against the distance to every triangle. */
#include "collide/approach.h"
#include "collide/triangle.h"
#include "geometries.h"

enum { TRIALS = 400 };

typedef struct trial {
    tl_shape ground, shape;
    tl_approach approach;
} trial;

typedef struct search {
    tl_convex convex;
    tl_vec3 origin;
    float least;
} search;

static void measure(void *context, const tl_triangle *triangle)
{
    search *all = context;
    tl_convex convex;
    tl_convex_of_triangle(&convex, triangle, all->origin);
    all->least = tl_min(all->least, tl_part_from_triangle(&convex, &all->convex, INFINITY).gap);
}

static float gap_after(const trial *it, float time)
{
    const tl_approach *approach = &it->approach;
    tl_pose pose = {tl_add_scaled(approach->start.position, approach->travel, time), approach->start.rotation};
    pose = tl_pose_seen_from(it->ground.pose, tl_pose_compose(pose, it->shape.pose));
    search all = {.origin = pose.position, .least = 1};
    tl_convex_of_shape(&all.convex, &it->shape, (tl_pose){.rotation = pose.rotation});
    tl_sweep around = {.center = pose.position, .half = tl_uniform(it->shape.extent + it->shape.radius + 1)};
    tl_surface_sweep(it->ground.geometry, &around, measure, &all);
    return all.least;
}

/* Lowers a random shape until it is `gap` from the ground. Half of them lie almost flat. */
static void place(trial *it, uint64_t *seed, float gap)
{
    const tl_shape_def wide[] = {box(3, 0.3F, 2), capsule(0.15F, 3)};
    tl_shape_def def = random_bits(seed) % 3 ? random_convex(seed) : wide[random_bits(seed) % 2];
    it->shape = tl_shape_make(&def, (tl_vec3){0});
    tl_geometry_release(def.geometry);
    tl_quat lying =
        tl_compose(turned(0, 1, 0, random_between(seed, 0, 6)),
                   turned(1, 0, 0, random_between(seed, -0.2, 0.2) + (def.kind == TL_SHAPE_CAPSULE) * M_PI / 2));
    it->approach =
        (tl_approach){.start = {random_vector(seed, 8), random_bits(seed) % 2 ? lying : random_rotation(seed)},
                      .margin = TL_CONTACT_MARGIN};
    it->approach.start.position.y = 4;
    while (gap_after(it, 0) > gap + 1e-4F)
        it->approach.start.position.y -= gap_after(it, 0) - gap;
}

static float dunes(float x, float z)
{
    return 0.3F * sinf(1.1F * x) * cosf(0.8F * z) + 0.05F * sinf(2.9F * x + 2.1F * z);
}

static tl_shape ground_of(tl_shape_kind kind, bool is_turned)
{
    tl_shape_def def = land(kind, dunes);
    def.rotation = turned(0, 1, 0, is_turned ? 0.2 : 0);
    tl_shape ground = tl_shape_make(&def, (tl_vec3){0});
    tl_geometry_release(def.geometry);
    return ground;
}

/* A corner that passes close beside a ridge, and not over it, may be judged wrongly by up to about the margin. */
static void tally(float error, float tolerance, int *misses)
{
    assert_near(error, 0, 1.5F * TL_CONTACT_MARGIN);
    *misses += tl_abs(error) > tolerance;
}

#define each_point(point, touch, meeting)                                                                       \
    for (const tl_touch *(touch) = (meeting).touches; (touch) < (meeting).touches + (meeting).count; (touch)++) \
        for (const tl_manifold_point *(point) = (touch)->manifold.points;                                       \
             (point) < (touch)->manifold.points + (touch)->manifold.count; (point)++)

static void test_least_separation_of_a_shape_at_rest_is_its_distance(void **unused)
{
    (void)unused;
    uint64_t seed = 1;
    int misses = 0;
    for (int ground = 0; ground < 4; ground++) {
        trial it = {.ground = ground_of(ground % 2 ? TL_SHAPE_MESH : TL_SHAPE_HEIGHTFIELD, ground / 2)};
        for (int i = 0; i < TRIALS; i++) {
            place(&it, &seed, (float)random_between(&seed, 0.0002, 0.005));
            tl_meeting meeting;
            tl_approach_shapes(&it.approach, &it.ground, &it.shape, (tl_vec3){0}, &meeting);
            float least = INFINITY;
            each_point (point, touch, meeting)
                least = tl_min(least, point->separation);
            tally(least - gap_after(&it, 0), TL_SLOP, &misses);
            tl_shape_release(&it.shape);
        }
        tl_shape_release(&it.ground);
    }
    assert_at_most(misses, 0.005 * 4 * TRIALS);
}

static void test_fast_shape_is_stopped_where_it_meets_the_ground_and_nowhere_else(void **unused)
{
    (void)unused;
    uint64_t seed = 2;
    int misses = 0;
    for (int ground = 0; ground < 4; ground++) {
        trial it = {.ground = ground_of(ground % 2 ? TL_SHAPE_MESH : TL_SHAPE_HEIGHTFIELD, ground / 2)};
        for (int i = 0; i < TRIALS; i++) {
            place(&it, &seed, (float)random_between(&seed, 0.002, 0.1));
            it.approach.travel =
                tl_add(tl_times(random_vector(&seed, 0.3), (tl_vec3){1, 0.3F, 1}), tl_along(1, -0.05F));
            it.approach.margin += tl_length(it.approach.travel);
            tl_meeting meeting;
            tl_approach_shapes(&it.approach, &it.ground, &it.shape, (tl_vec3){0}, &meeting);
            float time = 1;
            each_point (point, touch, meeting) {
                float closing = -tl_dot(it.approach.travel, touch->manifold.normal);
                time = closing * time > point->separation ? point->separation / closing : time;
            }
            float gap = gap_after(&it, time);
            tally(time < 1 ? gap : tl_min(gap, 0), 3 * TL_SLOP, &misses);
            tl_shape_release(&it.shape);
        }
        tl_shape_release(&it.ground);
    }
    assert_at_most(misses, 0.005 * 4 * TRIALS);
}

static void test_last_normal_changes_no_gap_between_hulls(void **unused)
{
    (void)unused;
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        tl_shape_def defs[] = {rock(&seed), random_convex(&seed)};
        tl_shape a = tl_shape_make(&defs[0], (tl_vec3){0});
        tl_shape b = tl_shape_make(&defs[1], (tl_vec3){0});
        tl_pose pose = {tl_scale(tl_unit(random_vector(&seed, 1)), 3), random_rotation(&seed)};
        tl_manifold fresh;
        tl_collide(&a, &b, pose, INFINITY, &fresh);
        tl_vec3 normal = fresh.normal;
        pose.position = tl_add_scaled(pose.position, normal, -fresh.gap - (float)random_between(&seed, -0.002, 0.004));
        tl_collide(&a, &b, pose, 1, &fresh);
        tl_manifold again;
        tl_collide_hull_again(&a, TL_NO_POSE, &b, pose, i % 2 ? fresh.normal : normal, 1, &again);
        assert_near(again.gap, fresh.gap, 3 * TL_SLOP);
        assert_at_least(again.count, 1);
        for (int k = 0; k < 2; k++) {
            tl_geometry_release(defs[k].geometry);
            tl_shape_release(k ? &a : &b);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_least_separation_of_a_shape_at_rest_is_its_distance),
        cmocka_unit_test(test_fast_shape_is_stopped_where_it_meets_the_ground_and_nowhere_else),
        cmocka_unit_test(test_last_normal_changes_no_gap_between_hulls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
