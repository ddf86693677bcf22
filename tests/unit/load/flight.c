/* The scene `fleet` under the tester's pattern, with no network in between. */
#include <string.h>

#include "pattern.h"
#include "scenes/fixture.h"

enum { RATE = 60, TICKS_A_MOVE = 15, COLUMNS = 40, CRAFT = 1000 };

typedef struct pilot {
    char name[16];
    tl_craft craft;
    tl_pattern pattern;
    tl_move move;
} pilot;

static void fly(fixture *test, uint32_t count, uint64_t ticks)
{
    pilot *pilots = tl_pool_allocate(&test->file.pool, count, sizeof *pilots);
    tl_room_input *inputs = tl_pool_allocate(&test->file.pool, 3 * count, sizeof *inputs);
    for (uint32_t i = 0; i < count; i++) {
        snprintf(pilots[i].name, sizeof pilots[i].name, "craft%u", i + 1);
        pilots[i].craft =
            (tl_craft){.name = pilots[i].name, .thruster_count = 3, .thrusters = {"left", "right", "top"}};
        pilots[i].pattern.dice.stream = i;
        inputs[i] = (tl_room_input){i + 1, command_from(&test->file.pool, "join: {}")};
    }
    tl_room_step(test->room, inputs, count, NULL, NULL);
    while (tl_room_tick(test->room) < ticks) {
        size_t used = 0;
        for (uint32_t i = tl_room_tick(test->room) % TICKS_A_MOVE; i < count; i += TICKS_A_MOVE) {
            tl_pattern_next(&pilots[i].pattern, &pilots[i].craft, (double)TICKS_A_MOVE / RATE, RATE, &pilots[i].move);
            for (size_t k = 0; k < pilots[i].move.action.n_commands; k++)
                inputs[used++] = (tl_room_input){i + 1, pilots[i].move.action.commands[k]};
        }
        tl_room_step(test->room, inputs, used, NULL, NULL);
    }
}

static void test_fleet_starts_in_rows_40_m_apart(void **state)
{
    fixture *test = open_scene(state, "fleet");
    assert_int_equal(tl_room_last_body_id(test->room), CRAFT);
    for (uint32_t i = 0; i < CRAFT; i++) {
        uint32_t column = i % COLUMNS, row = i / COLUMNS;
        assert_near(body(test, i + 1).position.x, 40.0 * column - 780, 0);
        assert_near(body(test, i + 1).position.z, 40.0 * row - 480, 0);
    }
}

/* A wall is a spring of k = 0.2 / s². Head on, full thrust of 13.5 m/s² holds a craft 68 m deep in it, and a speed of
 * 30 m/s swings it at most hypot(68, 30 / sqrt(k)) = 95 m further. */
static void test_craft_roam_at_speed_and_stay_in_the_arena(void **state)
{
    enum { SIDE = 8, HALF = SIDE * 40 / 2, GIVE = 68 + 95 };
    tl_override small[] = {{"columns", strlen("columns"), "8"}, {"rows", strlen("rows"), "columns"}};
    fixture *test = open_scene_with(state, "fleet", (tl_overrides){small, 2});
    fly(test, SIDE * SIDE, 120 * RATE);
    double mean_speed = 0;
    for (uint32_t id = 1; id <= SIDE * SIDE; id++) {
        tl_body_state craft = body(test, id);
        assert_near(craft.position.x, 0, HALF + GIVE);
        assert_near(craft.position.y, 0, 10 + GIVE);
        assert_near(craft.position.z, 0, HALF + GIVE);
        mean_speed += hypotf(hypotf(craft.velocity.x, craft.velocity.y), craft.velocity.z) / (SIDE * SIDE);
    }
    assert_at_least(mean_speed, 15);
    assert_at_most(mean_speed, 30);
}

static void test_forces_come_in_opposite_pairs(void **state)
{
    (void)state;
    tl_pattern pattern = {.dice = {.seed = 3}};
    const tl_craft crate = {.name = "crate", .mass = 10};
    tl_move there, back;
    tl_pattern_next(&pattern, &crate, 0.25, RATE, &there);
    tl_pattern_next(&pattern, &crate, 0.25, RATE, &back);
    assert_int_equal(there.action.commands[0]->force->ticks, 15);
    assert_at_least(hypot(there.force[0], there.force[2]), 0.6 * 9.81 * crate.mass);
    for (int axis = 0; axis < 3; axis++)
        assert_near(there.force[axis] + back.force[axis], 0, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_fleet_starts_in_rows_40_m_apart, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_craft_roam_at_speed_and_stay_in_the_arena, set_up, tear_down),
        cmocka_unit_test(test_forces_come_in_opposite_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
