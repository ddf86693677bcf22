#include "rooms.h"

enum { TICKS = 150 };

static const char eventful[] =
    "bounds: {min: [-99, -30, -99]}\n"
    "bodies:\n"
    "- {motion: static, shapes: [{mesh: {vertices: [[-20, 0, -20], [-20, 0, 60], [60, 0, -20]], indices: [0, 1, "
    "2]}}]}\n"
    "- {name: rocket, mass: 10, fuel: 3, position: [5, 1, 5], " BALL
    ", fins: [{position: [0, -1, 0], drag: [3, 0, 3]}],\n"
    "   rays: [{direction: [0, -1, 0], length: 1, stiffness: 50}],\n"
    "   thrusters: [{name: main, direction: [0, 1, 0], max_force: 200, gimbal: 0.3, fuel_rate: 2}]}\n"
    "- {name: crate, position: [0, 0.6, 0], report_contacts: true, shapes: [{box: {size: [1, 1, 1]}}]}\n"
    "- {name: lamp, mass: 5, position: [-5, 3, 0], " BALL "}\n"
    "- {name: stray, position: [-50, 0, 0], velocity: [0, -60, 0], " BALL "}\n"
    "- {name: lift, motion: kinematic, position: [9, 1, 0], shapes: [{sphere: {radius: 3}, sensor: true}]}\n"
    "joints: [{name: cord, b: lamp, break_force: 200, distance: {at_a: [-5, 5, 0], at_b: [-5, 3, 0]}}]\n"
    "templates:\n"
    "- name: pair\n"
    "  bodies: [{name: head, shapes: [{" WEDGE "}]}, {name: tail, position: [2, 0, 0], " BALL "}]\n"
    "  joints: [{name: neck, a: head, b: tail, hinge: {at: [1, 0, 0], axis: [0, 1, 1], limit: {min: -1, max: 1}}}]\n"
    "instances: [{template: pair, name: first, position: [0, 2, -5], rotation: [1, 2, 3, 4]}]\n"
    "timeline:\n"
    "- {tick: 5, spawn: {instance: {template: pair, name: second, position: [0, 3, 0], angular_velocity: [1, 0, 0]}}}\n"
    "- {tick: 10, force: {body: lamp, local: [0, -400, 0], at_local: [0.1, 0, 0], ticks: 90}}\n"
    "- {tick: 15, spawn: {body: {name: rock, position: [3, 1, -3], shapes: [{" WEDGE "}]}}}\n"
    "- {tick: 20, remove: {body: first}}\n"
    "- {tick: 25, set: {body: rock, mass: 7, restitution: 0.5}}\n"
    "- {tick: 30, set: {body: lift, velocity: [-4, 0, 0]}}\n"
    "- {tick: 35, set: {body: rocket, angular_damping: 1}}\n"
    "- {tick: 40, spawn: {joint: {a: rock, b: first.tail, weld: {}}}}\n"
    "- {tick: 60, remove: {body: crate}}\n"
    "- {tick: 90, remove: {instance: first}}\n"
    "- {tick: 110, spawn: {instance: {template: pair, name: first, position: [0, 2, 0]}}}\n";

static void step(fixture *test, tl_room *room)
{
    static const char *const player[TICKS] = {
        [0] = "join: {name: ann}",
        [1] = "throttle: {body: rocket, thruster: main, value: 0.9}",
        [2] = "gimbal: {body: rocket, thruster: main, direction: [0.1, 1, 0]}",
        [3] = "force: {body: rocket, world: [1, 0, 0], ticks: 500}",
        [120] = "release: {}",
    };
    const char *text = player[tl_room_tick(room)];
    tl_room_input input = {ANN, text ? command_from(&test->pool, text) : NULL};
    test->refused_index = SIZE_MAX;
    tl_room_step(room, &input, text != NULL, note_refusal, test);
    assert_true(test->refused_index == SIZE_MAX);
}

static void play_until(fixture *test, uint64_t tick)
{
    while (tl_room_tick(test->room) < tick)
        step(test, test->room);
}

static void test_a_room_restored_at_any_tick_goes_on_bit_for_bit(void **state)
{
    fixture *test = *state;
    must_open(test, eventful);
    uint64_t hashes[TICKS + 1];
    size_t event_counts[TICKS + 1];
    Tl__SavedRoom *saves[TICKS];
    for (int tick = 0; tick <= TICKS; tick++) {
        play_until(test, (uint64_t)tick);
        hashes[tick] = tl_room_hash(test->room);
        tl_room_events(test->room, &event_counts[tick]);
        if (tick < TICKS)
            saves[tick] = save(test->room);
    }
    const Tl__State *end = run(test, 0);
    assert_true(end->joints[0]->broken || end->joints[1]->broken);
    assert_near(end->bodies[1]->fuel, 0, 0);
    assert_true(end->bodies[3]->frozen);

    for (int start = 0; start < TICKS; start++) {
        tl_room *room = must_restore(test, saves[start], true);
        for (int tick = start; tick < TICKS; tick++) {
            if (tl_room_hash(room) != hashes[tick])
                fail_msg("restored at tick %d, it differs at tick %d", start, tick);
            step(test, room);
            size_t count;
            tl_room_events(room, &count);
            assert_int_equal(count, event_counts[tick + 1]);
        }
        tl_room_destroy(room);
        tl__saved_room__free_unpacked(saves[start], NULL);
    }
}

static void test_plain_states_alone_go_on_closely(void **state)
{
    fixture *test = *state;
    must_open(test, eventful);
    play_until(test, 50);
    Tl__SavedRoom *saved = save(test->room);
    saved->has_physics = false;
    tl_room *room = must_restore(test, saved, false);
    assert_int_equal(tl_room_body_holder(room, 2), ANN);
    for (int i = 0; i < 5; i++) {
        step(test, room);
        step(test, test->room);
    }
    for (uint32_t id = 0; (id = tl_room_next_body_id(test->room, id));) {
        tl_body_state got, want;
        assert_true(tl_room_body_state(room, id, &got) && tl_room_body_state(test->room, id, &want));
        assert_near(tl_room_body_description(room, id)->mass, tl_room_body_description(test->room, id)->mass, 0);
        assert_vector(((double[]){got.position.x, got.position.y, got.position.z}), want.position.x, want.position.y,
                      want.position.z, 0.05);
    }
    tl_room_destroy(room);
    tl__saved_room__free_unpacked(saved, NULL);
}

static void assert_refused(fixture *test, const Tl__SavedRoom *saved, const char *path)
{
    bool exact;
    assert_null(tl_room_restore(saved, &(tl_room_options){0}, &exact, &test->error));
    assert_string_equal(test->error.path, path);
}

static void test_a_damaged_save_is_refused_by_path(void **state)
{
    fixture *test = *state;
    must_open(test, eventful);
    play_until(test, 50);
    Tl__SavedRoom *saved = save(test->room);
    const struct {
        uint32_t *field;
        const char *path;
    } numbers[] = {
        {&saved->version, "version"},
        {&saved->scene->version, "scene.version"},
        {&saved->bodies[1]->id, "bodies[1].id"},
        {&saved->bodies[1]->scene_body, "bodies[1].scene_body"},
        {&saved->bodies[1]->handle->index, "bodies[1].handle.index"},
        {&saved->bodies[2]->holder, "bodies[2].holder"},
        {&saved->bodies[6]->part->body, "bodies[6].part.body"},
        {&saved->joints[0]->b->body, "joints[0].b.body"},
        {&saved->forces[0]->player, "forces[0].player"},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        *numbers[i].field += 1U << 30;
        assert_refused(test, saved, numbers[i].path);
        *numbers[i].field -= 1U << 30;
    }
    saved->physics.len--;
    assert_refused(test, saved, "physics");
    saved->bodies[1]->velocity[0] = NAN;
    assert_refused(test, saved, "bodies[1].velocity[0]");
    tl__saved_room__free_unpacked(saved, NULL);
}

static void test_a_save_cannot_put_another_body_in_a_landscapes_place(void **state)
{
    fixture *test = *state;
    const Tl__Scene *scene = scene_from(
        &test->pool,
        "bodies:\n"
        "- {name: ice, motion: static, shapes: [{heightfield: {columns: 2, rows: 2, heights: [0, 0, 0, 0]}}]}\n"
        "- {name: rock, motion: static, " BALL "}\n"
        "- {name: sled, position: [0.5, 1, 0.5], " BALL "}\n"
        "landscapes: [{ground: ice, vehicles: [{body: sled}]}]\n");
    test->room = tl_room_create(scene, &(tl_room_options){0}, &test->error);
    assert_non_null(test->room);
    Tl__SavedRoom *saved = tl_room_save(test->room, &test->pool, &test->error);
    tl_room *restored = tl_room_restore(saved, &(tl_room_options){0}, &(bool){false}, &test->error);
    assert_non_null(restored);
    tl_room_destroy(restored);
    saved->bodies[0]->scene_body = 1;
    saved->bodies[1]->scene_body = 0;
    assert_refused(test, saved, "landscapes[0].ground");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROOM_TEST(test_a_room_restored_at_any_tick_goes_on_bit_for_bit),
        ROOM_TEST(test_plain_states_alone_go_on_closely),
        ROOM_TEST(test_a_damaged_save_is_refused_by_path),
        ROOM_TEST(test_a_save_cannot_put_another_body_in_a_landscapes_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
