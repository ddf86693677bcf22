/* What a script cannot do, and what it is told when it tries. */
#include "fixture.h"
#include "proto/fields.h"

static void test_nothing_reaches_outside(void **state)
{
    assert_runs(*state, "for name in ('io os debug package require coroutine load loadfile dofile collectgarbage warn')"
                        "    :gmatch('%S+') do assert(_G[name] == nil, name) end "
                        "assert(not string.dump and not string.pack and not math.pow and not math.cosh) "
                        "assert(getmetatable('') == nil and getmetatable(vec()) == nil and getmetatable(_G) == nil)");
    assert_start_fails(*state, "room.spawn{body = {motion = 'static', shapes = {{mesh = {file = 'level.obj'}}}}}",
                       "room.spawn: body.shapes[1].mesh");
    assert_fails(*state, "\033LuaT", "binary chunk");
}

static void test_no_address_shows(void **state)
{
    assert_runs(*state, "assert(tostring({}) == 'table' and tostring(print) == 'function') "
                        "assert(('%s %8s'):format({}, pairs) == 'table function' and ('%%p'):format() == '%p') "
                        "assert(tostring(0/0) == 'nan' and ('%g %g'):format(0/0, -(0/0)) == 'nan nan')");
    assert_start_fails(*state, "local s = ('%-8p'):format('text')", "%p is not available");
    assert_start_fails(*state, "for _ in pairs{[{}] = 1} do end", "fixed order");
    assert_start_fails(*state, "next{[print] = 1}", "fixed order");
}

static void test_the_collector_cannot_be_watched(void **state)
{
    assert_fails(*state, "setmetatable({}, {__gc = print})", "__gc and __mode");
    assert_fails(*state, "setmetatable({}, {__mode = 'v'})", "__gc and __mode");
    assert_fails(*state, "local late = {} cache = setmetatable({}, late) late.__mode = 'k'", "__gc and __mode");
    assert_start_fails(*state, "setmetatable({}, {})", "must be made outside the hooks");
}

static void test_endless_work_ends_the_room(void **state)
{
    static const char *const bodies[] = {
        "while true do end",
        "local function f() return f() end f()",
        "while true do pcall(function() while true do end end) end",
        "pcall(function() while true do end end)",
        "xpcall(function() while true do end end, function() while true do end end)",
        "xpcall(error, function() while true do end end)",
        "local _ = ('a'):rep(40):find(('a*'):rep(20) .. 'b')",
        "local _ = ('a'):rep(40):gsub(('a-'):rep(20) .. 'b', '')",
        "for _ in ('('):rep(1e5):gmatch('%b()') do end",
        "local _ = ('a'):rep(2e5):find(('a'):rep(1e5) .. 'b', 1, true)",
        "local _ = (''):rep(1 << 60)",
        "local s = ('a'):rep(1e5) for _ = 1, 1e4 do local _ = s .. s end",
        "local s = ('a'):rep(1e5) for _ = 1, 1e4 do s:upper() end",
        "local s = ('a'):rep(1e5) for _ = 1, 1e4 do utf8.len(s) end",
        "local s = ('1'):rep(1e5) for _ = 1, 1e4 do tonumber(s) end",
        "table.move({}, 1, 1 << 60, 1)",
        "local t = {} for i = 0, 60 do t[1 << i] = 1 end table.insert(t, 1, 1)",
        "local t = {} for i = 0, 60 do t[1 << i] = 1 end table.remove(t, 1)",
        "local t = {} for i = 0, 60 do t[1 << i] = 1 end table.sort(t)",
        "for _ = 1, 1e4 do table.unpack({}, 1, 1e4) end",
        "local t = {} for i = 1, 1e4 do t[i] = i end for _ in next, t do end",
        "for _ = 1, 1e4 do room.ray{origin = {0, 5, 0}, direction = {1, 0, 0}} end",
        "for _ = 1, 1e4 do room.spawn{body = {shapes = {{sphere = {radius = 1}}}}} end",
    };
    for (size_t i = 0; i < COUNT(bodies); i++)
        assert_start_fails(*state, bodies[i], "game.lua:1: the rules took more than 1000000 instructions");
    assert_fails(*state, "\nwhile true do end", "game.lua:2: the rules took more than");
    assert_fails(*state,
                 "local Stubborn = {__close = function() while true do end end} "
                 "function on.tick() local _ <close> = setmetatable({}, Stubborn) while true do end end",
                 "instructions");
}

static void test_work_that_no_count_can_follow_meets_the_clock(void **state)
{
    assert_start_fails(*state,
                       "local a = ('a'):rep(1000):rep(3000) local b = a:sub(2) .. 'a' while a <= b and a == b do end",
                       "game.lua:1: the rules took more than 2 s of CPU time");
}

static void test_the_allowance_is_for_one_tick_and_all_its_hooks(void **state)
{
    open_script(*state, "function on.tick() for _ = 1, 6e5 do end end");
    run(*state, 3);
    assert_fails(*state, "function on.tick() for _ = 1, 6e5 do end end on.start = on.tick", "instructions");
}

static void test_memory_is_limited(void **state)
{
    static const char *const sources[] = {
        "function on.tick()\nstate[#state + 1] = ('a'):rep(1000):rep(1000) end",
        "function on.tick()\nfor i = 1, 5e4 do state[#state + 1] = i end end",
        "function on.tick()\nlocal s = 'a' pcall(function() while true do s = s:rep(4096) end end) end",
    };
    for (size_t i = 0; i < COUNT(sources); i++)
        assert_fails(*state, sources[i], "game.lua:2: the rules took more than 16 MiB of memory");
    open_script(*state, "function on.tick() local _ = ('a'):rep(1000):rep(1000) end");
    run(*state, 100);
}

static void test_garbage_does_not_count_while_a_string_is_built(void **state)
{
    Tl__Scene *scene =
        scene_with(*state, "function on.start() for i = 1, 7 do state[i] = ('x'):rep(100):rep(1000) .. i end end "
                           "function on.tick() for _ = 1, 50 do local _ = ('y'):rep(math.random(2e3, 2e4)) end end");
    TL_GIVE(*scene->rules, memory, 1);
    open_scene(*state, scene);
    run(*state, 30);
}

static void test_spawned_bodies_are_limited_across_a_restore(void **state)
{
    fixture *test = *state;
    Tl__Scene *scene =
        scene_with(test, "function on.tick() for i = 1, 100 do local id = room.spawn{body = {motion = 'static', "
                         "  position = {i * 3, room.tick() * 3, 9}, shapes = {{sphere = {radius = 1}}}}} "
                         "  if i > 50 then room.remove{id = id} end end end");
    TL_GIVE(*scene->rules, memory, 1);
    scene->history = 0;
    open_scene(test, scene);
    assert_restores_exactly(test, 20, 7);
    tl_room *copy = restored_copy(test);
    tl_room_step(copy, NULL, 0, NULL, NULL);
    assert_contains(tl_room_ending(copy)->reason, "game.lua:1: the rules took more than 1 MiB for spawned bodies");
    assert_int_equal(tl_room_last_body_id(copy), 2 + 20 * 100 + (1024 - 20 * 50) + 1);
    tl_room_destroy(copy);
}

static void open_within_a_mebibyte(fixture *test, const char *source, double history)
{
    Tl__Scene *scene = scene_with(test, source);
    TL_GIVE(*scene->rules, memory, 1);
    scene->history = history;
    open_scene(test, scene);
}

static void assert_overspends_at_once(fixture *test)
{
    tl_room *copy = restored_copy(test);
    tl_room_step(copy, NULL, 0, NULL, NULL);
    assert_non_null(tl_room_ending(copy));
    assert_contains(tl_room_ending(copy)->reason, "game.lua:1: the rules took more than 1 MiB for spawned");
    tl_room_destroy(copy);
}

static void test_joints_user_data_and_trails_count_toward_that_limit(void **state)
{
    fixture *test = *state;
    open_within_a_mebibyte(
        test, "function on.tick() for _ = 1, 256 do room.spawn{joint = {a = 'rock', b = 'ship', weld = {}}} end end",
        0);
    run(test, 4);
    assert_overspends_at_once(test);

    open_within_a_mebibyte(
        test,
        "function on.tick() local name = 'b' .. room.tick() "
        "room.spawn{body = {name = name, motion = 'static', shapes = {{sphere = {radius = 1}}}}} "
        "for _, body in ipairs{name, 'rock'} do room.set{body = body, user = ('x'):rep(15998)} end end",
        0);
    assert_restores_exactly(test, 64, 9);
    assert_overspends_at_once(test);

    /* With 120 poses of 40 bytes, 180 bodies fit. */
    open_within_a_mebibyte(test,
                           "function on.tick() for i = 1, 90 do room.spawn{body = {motion = 'static', "
                           "position = {i * 3, 9, 9}, shapes = {{sphere = {radius = 1}}}}} end end",
                           2);
    run(test, 2);
    assert_overspends_at_once(test);
}

static void test_a_set_pays_for_the_description_that_it_copies(void **state)
{
    assert_start_fails(*state,
                       "room.set{body = 'ship', user = ('x'):rep(15998)} "
                       "for i = 1, 2000 do room.set{body = 'ship', mass = i} end",
                       "instructions in one tick");
}

static void test_any_small_memory_limit_fails_cleanly(void **state)
{
    fixture *test = *state;
    for (int spare = 0; spare < 60; spare++) {
        Tl__Scene *scene =
            scene_with(test, "function on.tick() while true do state[#state + 1] = room.bodies() end end");
        scene->rules->memory = 1 + spare / 8192.0;
        open_scene(test, scene);
        tl_room_step(test->room, NULL, 0, NULL, NULL);
        assert_contains(tl_room_ending(test->room)->reason, "the rules took more than");
        tl_room_hash(test->room);
    }
}

static void test_limits_have_ranges(void **state)
{
    fixture *test = *state;
    Tl__Scene *scene = scene_with(test, "");
    scene->rules->memory = NAN;
    assert_false(try_scene(test, scene));
    assert_string_equal(test->error.path, "rules.memory");
    scene->rules->instructions = 0;
    assert_false(try_scene(test, scene));
    assert_string_equal(test->error.path, "rules.instructions");
}

static void test_deep_recursion_is_an_error(void **state)
{
    assert_start_fails(*state, "local function f() return 1 + f() end f()", "game.lua:1: ");
    assert_start_fails(*state, "local function f() ('a'):gsub('a', f) end f()", "stack overflow");
    assert_start_fails(*state, "local function f() table.sort({1, 2}, f) end f()", "stack overflow");
    assert_start_fails(*state, "local _ = ('a'):rep(999):find(('a?'):rep(999))", "too complex");
    assert_start_fails(*state, "local t = {} t.t = t room.tell{name = 'loop', data = t}", "holds itself");
}

static void test_errors_name_the_file_and_line(void **state)
{
    assert_fails(*state, "\n\nfunction on.tick(", "game.lua:3: ");
    assert_fails(*state, "function on.tick()\nlocal _ = state.a.b\nend", "game.lua:2: attempt to index");
    assert_fails(*state, "function on.tick()\nerror({})\nend", "game.lua:2: an error was raised with no text");
    assert_fails(*state, "function on.tick()\nerror('\\27[2J', 0)\nend", "game.lua:2: ?[2J");
    assert_fails(*state, "\xef\xbb\xbf#!/usr/bin/lua\r\nfunction on.tick()\r\nassert(false, 'no')\r\nend\r\n",
                 "game.lua:3: no");
    assert_fails(*state, "\nroom.body('ship')", "game.lua:2: this works only inside a hook");
}

static void test_misspelt_hooks_are_caught(void **state)
{
    assert_fails(*state, "\nfunction on.tik() end", "game.lua:2: on.tik is not a hook; did you mean \"tick\"?");
    assert_fails(*state, "\nfunction on_join() end", "game.lua:2: \"on_join\" is not a hook; write function on.join");
    assert_fails(*state, "function tick() end", "write function on.tick");
    assert_fails(*state, "on.tick = 3", "on.tick must be a function");
    assert_fails(*state, "on = nil", "must stay a table");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RULES_TEST(test_nothing_reaches_outside),
        RULES_TEST(test_no_address_shows),
        RULES_TEST(test_the_collector_cannot_be_watched),
        RULES_TEST(test_endless_work_ends_the_room),
        RULES_TEST(test_work_that_no_count_can_follow_meets_the_clock),
        RULES_TEST(test_the_allowance_is_for_one_tick_and_all_its_hooks),
        RULES_TEST(test_memory_is_limited),
        RULES_TEST(test_garbage_does_not_count_while_a_string_is_built),
        RULES_TEST(test_spawned_bodies_are_limited_across_a_restore),
        RULES_TEST(test_joints_user_data_and_trails_count_toward_that_limit),
        RULES_TEST(test_a_set_pays_for_the_description_that_it_copies),
        RULES_TEST(test_any_small_memory_limit_fails_cleanly),
        RULES_TEST(test_limits_have_ranges),
        RULES_TEST(test_deep_recursion_is_an_error),
        RULES_TEST(test_errors_name_the_file_and_line),
        RULES_TEST(test_misspelt_hooks_are_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
