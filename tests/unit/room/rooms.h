/* A room under test. */
#ifndef TL_TESTS_ROOMS_H
#define TL_TESTS_ROOMS_H

#include "room/lines.h"
#include "scene_text.h"

#define ROOM_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

#define SPACE "gravity: [0, 0, 0]\n"
#define BALL "shapes: [{sphere: {radius: 0.5}}]"
#define WEDGE "hull: {points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}"

typedef struct mistake {
    const char *text, *path, *cause;
} mistake;

enum { ANN = 7, BOB = 3 };

typedef struct fixture {
    tl_pool pool;
    tl_room *room;
    tl_state_line line;
    tl_error error;
    size_t refused_index;
} fixture;

static inline int set_up(void **state)
{
    static fixture test;
    test = (fixture){0};
    *state = &test;
    return 0;
}

static inline int tear_down(void **state)
{
    fixture *test = *state;
    tl_room_destroy(test->room);
    tl_state_line_clear(&test->line);
    tl_pool_free(&test->pool);
    return 0;
}

static inline bool open_room(fixture *test, const char *yaml)
{
    tl_room_destroy(test->room);
    test->room = tl_room_create(scene_from(&test->pool, yaml), &(tl_room_options){0}, &test->error);
    return test->room != NULL;
}

static inline void note_refusal(void *context, size_t index, const tl_error *error)
{
    fixture *test = context;
    test->error = *error;
    test->refused_index = index;
}

/* Steps with one command, and says whether it was obeyed. */
static inline bool send(fixture *test, tl_player_id player, const char *yaml)
{
    test->refused_index = SIZE_MAX;
    tl_room_step(test->room, &(tl_room_input){player, command_from(&test->pool, yaml)}, 1, note_refusal, test);
    return test->refused_index == SIZE_MAX;
}

static inline void open_with_players(fixture *test, const char *yaml)
{
    assert_true(open_room(test, yaml));
    assert_true(send(test, ANN, "join: {name: ann, role: operator}"));
    assert_true(send(test, BOB, "join: {role: operator}"));
}

/* Steps, and checks what that adds to a body's velocity. */
static inline void assert_gains(fixture *test, uint32_t id, double x, double y)
{
    tl_body_state before, after;
    assert_true(tl_room_body_state(test->room, id, &before));
    tl_room_step(test->room, NULL, 0, NULL, NULL);
    assert_true(tl_room_body_state(test->room, id, &after));
    assert_near(after.velocity.x - before.velocity.x, x, 1e-4);
    assert_near(after.velocity.y - before.velocity.y, y, 1e-4);
}

static inline void must_open(fixture *test, const char *yaml)
{
    if (!open_room(test, yaml))
        fail_msg("%s: %s", test->error.path, test->error.message);
}

static inline void must_send(fixture *test, tl_player_id player, const char *yaml)
{
    if (!send(test, player, yaml))
        fail_msg("%s: %s: %s", yaml, test->error.path, test->error.message);
}

static inline void assert_blames(const fixture *test, const mistake *expected)
{
    assert_string_equal(test->error.path, expected->path);
    assert_contains(test->error.message, expected->cause);
}

/* Steps, and returns the state with the events of those steps. */
static inline const Tl__State *run(fixture *test, int ticks)
{
    tl_state_line_clear(&test->line);
    for (int i = 0; i < ticks; i++) {
        tl_room_step(test->room, NULL, 0, NULL, NULL);
        tl_state_line_gather(&test->line, test->room);
    }
    return tl_state_line_finish(&test->line, test->room);
}

/* By way of bytes, so that it shares nothing with the room. */
static inline Tl__SavedRoom *save(const tl_room *room)
{
    tl_pool pool = {0};
    const Tl__SavedRoom *saved = tl_room_save(room, &pool, &(tl_error){0});
    uint8_t *bytes = tl_pool_allocate(&pool, tl__saved_room__get_packed_size(saved), 1);
    Tl__SavedRoom *copy = tl__saved_room__unpack(NULL, tl__saved_room__pack(saved, bytes), bytes);
    tl_pool_free(&pool);
    return copy;
}

static inline tl_room *must_restore(fixture *test, const Tl__SavedRoom *saved, bool should_be_exact)
{
    bool exact;
    tl_room *room = tl_room_restore(saved, &(tl_room_options){0}, &exact, &test->error);
    if (!room)
        fail_msg("tick %d: %s: %s", (int)saved->tick, test->error.path, test->error.message);
    assert_int_equal(exact, should_be_exact);
    return room;
}

#define assert_vector(got, x, y, z, tolerance) check_vector(got, (double[]){x, y, z}, tolerance, __FILE__, __LINE__)

static inline void check_vector(const double *got, const double *want, double tolerance, const char *file, int line)
{
    for (int i = 0; i < 3; i++)
        check_between("a component", got[i], want[i] - tolerance, want[i] + tolerance, file, line);
}

#endif
