#include "wire/quantize.h"
#include "testing.h"

static const tl_precision precision = {.position_step = 1.0 / 512, .rotation_bits = 10, .velocity_step = 1.0 / 256};

static tl_kinematics round_trip(const tl_precision *steps, const tl_kinematics *state)
{
    tl_slot slot = tl_quantize(steps, 1, state);
    tl_kinematics result = {0};
    tl_dequantize(steps, &slot, &result);
    return result;
}

static double dot(const double a[4], const double b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void test_vectors_are_within_half_a_step_however_large(void **state)
{
    (void)state;
    const tl_precision finest = {.position_step = 1e-6, .rotation_bits = 20, .velocity_step = 1e-6};
    uint64_t seed = 1;
    for (int n = 0; n < 2000; n++) {
        const tl_precision *steps = n % 2 ? &precision : &finest;
        tl_kinematics body = {.rotation = {0, 0, 0, 1}, .asleep = n % 3 == 0, .frozen = n % 5 == 0};
        for (int i = 0; i < 3; i++) {
            body.position[i] = random_between(&seed, -1e9, 1e9);
            body.velocity[i] = random_between(&seed, -1e6, 1e6);
            body.angular_velocity[i] = random_between(&seed, -100, 100);
        }
        tl_kinematics seen = round_trip(steps, &body);
        for (int i = 0; i < 3; i++) {
            assert_near(seen.position[i], body.position[i], steps->position_step / 2 + 3e-7);
            assert_near(seen.velocity[i], body.velocity[i], steps->velocity_step / 2 + 1e-9);
            assert_near(seen.angular_velocity[i], body.angular_velocity[i], steps->velocity_step / 2 + 1e-9);
        }
        assert_true(seen.asleep == body.asleep && seen.frozen == body.frozen);
    }
}

/* Three components are off by half a step at most, and the fourth by no more than their sum: in all sqrt(12) half
 * steps, and the angle is twice that. */
static void test_rotations_fit_their_bits_and_their_error_bound(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int n = 0; n < 5000; n++) {
        tl_kinematics body = {0};
        for (int i = 0; i < 4; i++)
            body.rotation[i] = random_between(&seed, -1, 1);
        double length = sqrt(dot(body.rotation, body.rotation));
        for (int i = 0; i < 4; i++)
            body.rotation[i] /= length;

        tl_slot slot = tl_quantize(&precision, 1, &body);
        for (int i = 0; i < 3; i++)
            assert_near(slot.values[TL_SLOT_ROTATION + i], 0, 511);
        tl_kinematics seen = round_trip(&precision, &body);
        assert_near(dot(seen.rotation, seen.rotation), 1, 1e-12);
        assert_at_most(2 * acos(fmin(1, fabs(dot(seen.rotation, body.rotation)))), sqrt(12) * sqrt(0.5) / 511);
    }
}

static void test_rotation_keeps_its_sign_through_whole_turns(void **state)
{
    (void)state;
    tl_kinematics seen = {0};
    for (int step = 0; step < 400; step++) {
        tl_kinematics body = {.rotation = {0, sin(step * 0.05), 0, cos(step * 0.05)}};
        tl_slot slot = tl_quantize(&precision, 1, &body);
        tl_dequantize(&precision, &slot, &seen);
        assert_at_least(dot(seen.rotation, body.rotation), 0.999);
    }
}

static void test_identity_is_exact_and_velocities_can_be_left_out(void **state)
{
    (void)state;
    const tl_precision poses_only = {.position_step = 0.5, .rotation_bits = 4};
    tl_kinematics seen = round_trip(&poses_only, &(tl_kinematics){.rotation = {0, 0, 0, 1}, .velocity = {7, 8, 9}});
    assert_memory_equal(seen.rotation, ((double[]){0, 0, 0, 1}), sizeof seen.rotation);
    assert_memory_equal(seen.velocity, ((double[]){0, 0, 0}), sizeof seen.velocity);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_vectors_are_within_half_a_step_however_large),
        cmocka_unit_test(test_rotations_fit_their_bits_and_their_error_bound),
        cmocka_unit_test(test_rotation_keeps_its_sign_through_whole_turns),
        cmocka_unit_test(test_identity_is_exact_and_velocities_can_be_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
