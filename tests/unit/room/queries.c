#include "rooms.h"

static const char range[] = SPACE "layers: [far]\n"
                                  "bodies:\n"
                                  "- {name: near, position: [3, 0, 0], fuel: 2, " BALL "}\n"
                                  "- {name: far, position: [6, 0, 0], layers: [far], " BALL "}\n"
                                  "- {name: zone, motion: static, position: [1, 0, 0],\n"
                                  "   shapes: [{sphere: {radius: 0.5}, sensor: true}]}\n";

static const Tl__Answer *ask(fixture *test, const char *yaml)
{
    return tl_room_query(test->room, message_from(&test->pool, &tl__query__descriptor, yaml), &test->pool,
                         &test->error);
}

static void assert_hits(fixture *test, const char *yaml, const char *body, double distance)
{
    const Tl__Answer *answer = ask(test, yaml);
    assert_non_null(answer);
    assert_int_equal(answer->kind_case, TL__ANSWER__KIND_HIT);
    assert_string_equal(answer->hit->body, body);
    assert_near(answer->hit->distance, distance, 2e-3);
    assert_vector(answer->hit->normal, -1, 0, 0, 1e-2);
}

static void test_casts_hit_what_the_filter_allows_and_change_nothing(void **state)
{
    fixture *test = *state;
    must_open(test, range);
    uint64_t hash = tl_room_hash(test->room);
    assert_hits(test, "ray: {direction: [2, 0, 0]}", "near", 2.5);
    assert_hits(test, "{ray: {direction: [1, 0, 0]}, ignore: near}", "far", 5.5);
    assert_hits(test, "{ray: {direction: [1, 0, 0]}, mask: [far]}", "far", 5.5);
    assert_hits(test, "{ray: {direction: [1, 0, 0]}, sensors: true}", "zone", 0.5);
    assert_hits(test, "cast: {direction: [1, 0, 0], shape: {box: {size: [2, 2, 2]}}}", "near", 1.5);
    assert_int_equal(ask(test, "ray: {direction: [1, 0, 0], distance: 2}")->kind_case, TL__ANSWER__KIND__NOT_SET);
    assert_int_equal(tl_room_hash(test->room), hash);
}

static void test_overlaps_come_by_rising_id(void **state)
{
    fixture *test = *state;
    must_open(test, range);
    must_send(test, 0, "remove: {body: near}");
    must_send(test, 0, "spawn: {body: {name: new, " BALL "}}");
    const Tl__Answer *answer = ask(test, "overlap: {shape: {sphere: {radius: 9}}, limit: 1}");
    assert_int_equal(answer->tick, 2);
    assert_int_equal(answer->overlap->count, 2);
    assert_int_equal(answer->overlap->n_bodies, 1);
    assert_string_equal(answer->overlap->bodies[0]->name, "far");
}

static void test_inspecting_gives_a_bodys_fuel(void **state)
{
    fixture *test = *state;
    must_open(test, range);
    assert_near(ask(test, "inspect: {body: near}")->body->fuel, 2, 0);
}

static void test_wrong_queries_are_refused_by_path(void **state)
{
    fixture *test = *state;
    static const mistake mistakes[] = {
        {"sensors: true", "", "one of ray"},
        {"ray: {}", "ray.direction", "required"},
        {"ray: {direction: [1, 0, 0], distance: -1}", "ray.distance", "out of range"},
        {"{ray: {direction: [1, 0, 0]}, ignore: nead}", "ignore", "did you mean \"near\"?"},
        {"{ray: {direction: [1, 0, 0]}, mask: [air]}", "mask[0]", "\"air\""},
        {"overlap: {shape: {mesh: {}}}", "overlap.shape", "a hull"},
        {"overlap: {shape: {" WEDGE ", position: [1]}}", "overlap.shape.position", "3 numbers"},
        {"inspect: {}", "inspect.body", "required"},
    };
    must_open(test, range);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_null(ask(test, mistakes[i].text));
        assert_blames(test, &mistakes[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROOM_TEST(test_casts_hit_what_the_filter_allows_and_change_nothing),
        ROOM_TEST(test_overlaps_come_by_rising_id),
        ROOM_TEST(test_inspecting_gives_a_bodys_fuel),
        ROOM_TEST(test_wrong_queries_are_refused_by_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
