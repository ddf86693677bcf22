/* A room with rules. Many tests are Lua that asserts, so a failure shows the script's own error. */
#ifndef TL_TESTS_RULES_FIXTURE_H
#define TL_TESTS_RULES_FIXTURE_H

#include <stdio.h>

#include "import/scene_file.h"
#include "room_fixture.h"
#include "rules/lua.h"
#include "scene_text.h"

#define RULES_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline tl_room_options with_lua(void)
{
    return (tl_room_options){.engine = tl_lua_engine()};
}

static inline Tl__Scene *scene_with(fixture *test, const char *source)
{
    Tl__Scene *scene = scene_from(
        &test->pool,
        "{gravity: [0, 0, 0], history: 1, groups: [secret], parameters: {lives: 3, pace: 0.5}, user: {mode: duel},"
        " rules: {file: game.lua}, seats: [{name: pilot, body: ship}, {name: extra, count: 3}],"
        " bodies: [{name: ship, mass: 2, shapes: [{sphere: {radius: 1}}], user: {hull: 7},"
        "           thrusters: [{name: main, direction: [0, 0, 1], max_force: 120, gimbal: 1}]},"
        "          {name: rock, motion: static, position: [10, 0, 0], shapes: [{box: {size: [2, 2, 2]}}]}]}");
    scene->rules->source = tl_pool_copy_text(&test->pool, source, strlen(source));
    return scene;
}

static inline bool try_scene(fixture *test, const Tl__Scene *scene)
{
    tl_room_destroy(test->room);
    tl_room_options options = with_lua();
    test->room = tl_room_create(scene, &options, &test->error);
    return test->room != NULL;
}

static inline void open_scene(fixture *test, const Tl__Scene *scene)
{
    if (!try_scene(test, scene))
        fail_msg("%s: %s", test->error.path, test->error.message);
}

static inline void open_script(fixture *test, const char *source)
{
    open_scene(test, scene_with(test, source));
}

static inline void assert_not_failed(const tl_room *room)
{
    const Tl__Ending *ending = tl_room_ending(room);
    if (ending && ending->cause == TL__ENDING__CAUSE__FAILED)
        fail_msg("%s", ending->reason);
}

static inline void run(fixture *test, int ticks)
{
    for (int i = 0; i < ticks; i++)
        tl_room_step(test->room, NULL, 0, NULL, NULL);
    assert_not_failed(test->room);
}

static inline void fail_on_refusal(void *context, size_t index, const tl_error *error)
{
    (void)context;
    fail_msg("input %zu: %s: %s", index, error->path, error->message);
}

/* One step, with one command. */
static inline void issue(fixture *test, tl_player_id player, const char *yaml)
{
    tl_room_step(test->room, &(tl_room_input){player, command_from(&test->pool, yaml)}, 1, fail_on_refusal, NULL);
    assert_not_failed(test->room);
}

/* All on line 1. */
static inline const char *in_start(fixture *test, const char *body)
{
    size_t size = strlen(body) + 64;
    char *source = tl_pool_allocate(&test->pool, size, 1);
    (void)snprintf(source, size, "function on.start() %s room.finish{} end", body);
    return source;
}

static inline void assert_runs(fixture *test, const char *body)
{
    open_script(test, in_start(test, body));
    run(test, 1);
    assert_non_null(tl_room_ending(test->room));
}

/* Why the script does not load, or why it fails in its first 100 ticks. */
static inline const char *failure_of(fixture *test, const char *source)
{
    if (!try_scene(test, scene_with(test, source)))
        return test->error.message;
    for (int i = 0; i < 100; i++)
        tl_room_step(test->room, NULL, 0, NULL, NULL);
    const Tl__Ending *ending = tl_room_ending(test->room);
    if (ending && ending->cause == TL__ENDING__CAUSE__FAILED)
        return ending->reason;
    fail_msg("this did not fail: %s", source);
    return "";
}

#define assert_fails(test, source, part) assert_contains(failure_of(test, source), part)
#define assert_start_fails(test, body, part) assert_fails(test, in_start(test, body), part)

static inline void *take_from_pool(void *pool, size_t size)
{
    return tl_pool_allocate(pool, size, 1);
}

static inline void leave_in_pool(void *pool, void *block)
{
    (void)pool;
    (void)block;
}

/* A copy that has been through the bytes of a save. */
static inline tl_room *restored_copy(fixture *test)
{
    Tl__SavedRoom *saved = tl_room_save(test->room, &test->pool, &test->error);
    if (!saved)
        fail_msg("%s", test->error.message);
    uint8_t *bytes = tl_pool_allocate(&test->pool, tl__saved_room__get_packed_size(saved), 1);
    ProtobufCAllocator allocator = {take_from_pool, leave_in_pool, &test->pool};
    saved = tl__saved_room__unpack(&allocator, tl__saved_room__pack(saved, bytes), bytes);
    tl_room_options options = with_lua();
    bool exact;
    tl_room *copy = tl_room_restore(saved, &options, &exact, &test->error);
    if (!copy)
        fail_msg("%s: %s", test->error.path, test->error.message);
    return copy;
}

/* Steps the room beside a copy that is restored anew every `period` ticks. */
static inline void assert_restores_exactly(fixture *test, int ticks, int period)
{
    tl_room *copy = NULL;
    for (int tick = 0; tick < ticks && !tl_room_ending(test->room); tick++) {
        if (tick % period == 0) {
            tl_room_destroy(copy);
            copy = restored_copy(test);
        }
        run(test, 1);
        tl_room_step(copy, NULL, 0, NULL, NULL);
        assert_not_failed(copy);
        assert_int_equal(tl_room_hash(copy), tl_room_hash(test->room));
    }
    tl_room_destroy(copy);
}

#endif
