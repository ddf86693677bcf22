#include "lobby/schedule.h"
#include "testing.h"

static int take_all(tl_schedule *schedule, double now)
{
    int count = 0;
    while (tl_schedule_take(schedule, now))
        count++;
    return count;
}

static void test_no_tick_runs_early(void **state)
{
    (void)state;
    tl_schedule schedule = {.start = 100, .rate = 50};
    assert_int_equal(take_all(&schedule, 100.019), 0);
    assert_int_equal(take_all(&schedule, 100.021), 1);
    assert_near(tl_schedule_deadline(&schedule), 100.04, 1e-9);
}

static void test_late_wakeups_do_not_drift_in_an_hour(void **state)
{
    (void)state;
    uint64_t seed = 1;
    tl_schedule schedule = {.start = 5000, .rate = 60};
    while (schedule.run < 3600 * 60)
        assert_true(tl_schedule_take(&schedule, tl_schedule_deadline(&schedule) + random_between(&seed, 0, 0.03)));
    assert_int_equal(schedule.dropped, 0);
    assert_near(tl_schedule_deadline(&schedule), 5000 + 3600 + 1.0 / 60, 1e-9);
}

static void test_short_stall_is_made_up(void **state)
{
    (void)state;
    tl_schedule schedule = {.rate = 60};
    assert_int_equal(take_all(&schedule, 0.205), 12);
    assert_int_equal(schedule.dropped, 0);
}

static void test_long_stall_drops_ticks_and_keeps_the_beat(void **state)
{
    (void)state;
    tl_schedule schedule = {.rate = 60};
    assert_int_equal(take_all(&schedule, 10.005), 1 + 15);
    assert_int_equal(schedule.dropped, 600 - 16);
    assert_near(tl_schedule_deadline(&schedule), 601.0 / 60, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_tick_runs_early),
        cmocka_unit_test(test_late_wakeups_do_not_drift_in_an_hour),
        cmocka_unit_test(test_short_stall_is_made_up),
        cmocka_unit_test(test_long_stall_drops_ticks_and_keeps_the_beat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
