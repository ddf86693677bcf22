#include "worlds.h"

enum { SAMPLES = 201 };

typedef struct outing {
    const char *height;
    bool by_spline;
    tl_body_def vehicle;
    tl_ride_def ride;
    tl_world *world;
} outing;

/* The ground spans 100 m each way from the origin. The vehicle is 1 by 0.5 by 2 m. */
static tl_world *begin(outing *it)
{
    static float heights[SAMPLES * SAMPLES];
    tl_expression_error error;
    assert_ok(tl_sample_height(it->height, (tl_parameters){0}, -100, -100, 1, SAMPLES, SAMPLES, heights, &error));
    tl_shape_def land = made_of(tl_shape_def_default(TL_SHAPE_HEIGHTFIELD), 0, 0);
    assert_ok(tl_heightfield_create(heights, SAMPLES, SAMPLES, 1, &land.geometry));
    land.position = (tl_vec3){-100, 0, -100};
    it->world = world_from(tl_world_def_default());
    it->ride.ground = add(it->world, land, (tl_body_def){.motion = TL_MOTION_STATIC});
    tl_geometry_release(land.geometry);
    it->vehicle.mass = 10;
    it->ride.vehicle = add(it->world, box(1, 0.5F, 2), it->vehicle);
    it->ride.height = it->by_spline ? NULL : it->height;
    assert_ok(tl_ride_create(it->world, &it->ride));
    return it->world;
}

static tl_ride_state reading(const outing *it)
{
    tl_ride_state state;
    assert_ok(tl_ride_get_state(it->world, it->ride.vehicle, &state));
    return state;
}

static tl_body_state vehicle_of(const outing *it)
{
    return state_of(it->world, it->ride.vehicle);
}

static void test_vehicle_tilts_with_a_slope_and_slides_down_it(void **unused)
{
    (void)unused;
    for (int by_spline = 0; by_spline < 2; by_spline++) {
        outing slope = {.height = "-0.75 * x", .by_spline = by_spline, .vehicle.rotation = turned(0, 1, 0, 1)};
        run(begin(&slope), 120);
        assert_near3(tl_rotate(vehicle_of(&slope).rotation, tl_along(1, 1)), 0.6, 0.8, 0, 1e-5);
        assert_near3(vehicle_of(&slope).velocity, 1.2 * G * 0.8, -1.2 * G * 0.6, 0, 1e-3);
        assert_near3(reading(&slope).force, 8 * G * 0.6, 8 * G * 0.8, 0, 1e-2);
        assert_near(0.6 * vehicle_of(&slope).position.x + 0.8 * vehicle_of(&slope).position.y, 0.25, 1e-4);
        tl_world_destroy(slope.world);
    }
}

static void test_vehicle_that_sticks_keeps_its_energy_over_dunes(void **unused)
{
    (void)unused;
    for (int by_spline = 0; by_spline < 2; by_spline++) {
        outing dunes = {.height = "2 * sin(x / 5) * cos(z / 7)",
                        .by_spline = by_spline,
                        .vehicle.velocity = {14, 0, 5},
                        .ride.stick = true};
        double energy = total_energy(begin(&dunes));
        bool pulled = false;
        for (int step = 0; step < 360; step++) {
            tl_world_step(dunes.world);
            pulled |= reading(&dunes).force.y < 0;
        }
        assert_true(pulled);
        assert_near(total_energy(dunes.world), energy, 1e-4 * energy);
        tl_world_destroy(dunes.world);
    }
}

static void test_thrust_on_one_side_steers_it(void **unused)
{
    (void)unused;
    tl_thruster_def right = {.position.x = -0.5F, .direction.z = 1, .max_force = 5, .throttle = 1};
    outing flat = {.height = "0", .vehicle = {.thrusters = &right, .thruster_count = 1}};
    run(begin(&flat), 60);
    assert_near(reading(&flat).heading, 2.5 / (10 * 5 / 12.0) / 2, 1e-4);
    tl_world_destroy(flat.world);
}

/* Level up to x = 0, then a round shoulder of 30 m radius for 12 m, and then a straight slope. */
#define CLIFF "sqrt(900 - min(max(x, 0), 12)^2) - 0.43643578 * max(x - 12, 0)"

static outing toward_the_cliff(void)
{
    return (outing){
        .height = CLIFF, .vehicle = {.position.x = 0.01, .velocity.x = 16}, .ride = {.has_clearance = true}};
}

static void test_vehicle_leaves_a_cliff_where_the_force_ends_flies_a_parabola_and_lands(void **unused)
{
    (void)unused;
    outing cliff = toward_the_cliff();
    cliff.ride.clearance = 0.6F;
    tl_world *world = begin(&cliff);
    for (int step = 0; step < 120 && reading(&cliff).riding; step++)
        tl_world_step(world);
    /* On the shoulder, g cos(a) = v^2 / R where the ground lets go.  */
    double radius = 30.6;
    double cosine = (256 / (G * radius) + 2) / 3;
    tl_body_state start = vehicle_of(&cliff);
    assert_near(start.position.x, radius * sqrt(1 - cosine * cosine), 0.4);

    run(world, 10);
    assert_false(reading(&cliff).riding);
    assert_near3(reading(&cliff).force, 0, 0, 0, 0);
    assert_near3(vehicle_of(&cliff).position, start.position.x + start.velocity.x / 6,
                 start.position.y + start.velocity.y / 6 - G / 72, 0, 1e-4);
    run(world, 90);
    assert_true(reading(&cliff).riding);
    assert_near(tl_length(reading(&cliff).force), 10 * G * sqrt(1 - 0.16), 0.01);
    tl_world_destroy(world);
}

static void test_restored_ride_goes_on_exactly_from_the_ground_or_the_air(void **unused)
{
    (void)unused;
    for (int steps = 10; steps < 130; steps += 30) {
        outing first = toward_the_cliff();
        first.ride.has_clearance = false;
        outing second = first;
        run(begin(&first), steps);
        size_t size = 0;
        void *bytes = tl_world_save(first.world, &size);
        second.ride.keep_pose = true;
        assert_ok(tl_world_restore(begin(&second), bytes, size));
        run(first.world, 60);
        run(second.world, 60);
        tl_point want = vehicle_of(&first).position;
        assert_near3(vehicle_of(&second).position, want.x, want.y, want.z, 0);
        free(bytes);
        tl_world_destroy(first.world);
        tl_world_destroy(second.world);
    }
}

static void test_vehicle_falls_when_its_ground_is_destroyed(void **unused)
{
    (void)unused;
    outing flat = {.height = "0"};
    begin(&flat);
    assert_ok(tl_body_destroy(flat.world, flat.ride.ground));
    run(flat.world, 60);
    assert_near(vehicle_of(&flat).position.y, 0.25 - G / 2, 1e-4);
    tl_world_destroy(flat.world);
}

static void test_vehicle_that_skips_over_dunes_loses_energy_only_as_it_lands_and_is_never_pulled(void **unused)
{
    (void)unused;
    for (int speed = 18; speed < 30; speed++) {
        outing dunes = {.height = "-1.5 * cos(z / 8)", .vehicle = {.position.z = -99, .velocity.z = (float)speed}};
        tl_world *world = begin(&dunes);
        for (int step = 0; step < 300; step++) {
            double energy = total_energy(world);
            bool was_riding = reading(&dunes).riding;
            tl_world_step(world);
            tl_vec3 force = reading(&dunes).force;
            assert_true(tl_dot(force, tl_rotate(vehicle_of(&dunes).rotation, tl_along(1, 1))) > -0.01F);
            if (was_riding || !reading(&dunes).riding)
                assert_near(total_energy(world), energy, 1e-5 * energy);
            else /* The blow takes the energy of the speed along the normal. */
                assert_near(total_energy(world), energy - tl_length_squared(force) * DT * DT / 20, 0.005 * energy);
        }
        tl_world_destroy(world);
    }
}

static void test_vehicle_that_glides_into_a_steep_bank_stays_above_the_ground(void **unused)
{
    (void)unused;
    outing gorge = {.height = "8 * atan2(abs(x) - 10, 0.5)", .vehicle = {.position.x = -30, .velocity.x = 20}};
    tl_world *world = begin(&gorge);
    run(world, 400);
    tl_point end = vehicle_of(&gorge).position;
    assert_true(end.y > 8 * atan2(fabs(end.x) - 10, 0.5) - 1);
    assert_true(fabs(end.x) < 100);
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_vehicle_tilts_with_a_slope_and_slides_down_it),
        cmocka_unit_test(test_vehicle_that_sticks_keeps_its_energy_over_dunes),
        cmocka_unit_test(test_thrust_on_one_side_steers_it),
        cmocka_unit_test(test_vehicle_leaves_a_cliff_where_the_force_ends_flies_a_parabola_and_lands),
        cmocka_unit_test(test_restored_ride_goes_on_exactly_from_the_ground_or_the_air),
        cmocka_unit_test(test_vehicle_falls_when_its_ground_is_destroyed),
        cmocka_unit_test(test_vehicle_that_skips_over_dunes_loses_energy_only_as_it_lands_and_is_never_pulled),
        cmocka_unit_test(test_vehicle_that_glides_into_a_steep_bank_stays_above_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
