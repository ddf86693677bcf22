/* All that a hook may change survives a restore, and the rest it may not change. */
#include "fixture.h"

static const char busy_script[] =
    "local KINDS = {small = {size = 1}, large = {size = 3}} local UP = vec(0, 1, 0) "
    "local Base = {} Base.__index = Base function Base:grow() self.age = self.age + self.kind.size end "
    "local Plant = setmetatable({}, Base) Plant.__index = Plant "
    "function Plant.new(self, kind) self.__index = self return setmetatable({age = 0, kind = kind}, self) end "
    "state = {first = Plant:new(KINDS.small), holes = {}, odd = {0/0, -0.0, math.mininteger, 'a\\0b', [0.5] = false}} "
    "function on.start() state.self, state.twin, state.none = state, state.first, list() state.at = UP * 2 end "
    "function on.tick() "
    "  assert(state.self == state and state.twin == state.first and state.first.kind == KINDS.small) "
    "  assert(math.type(state.first.age) == 'integer' and state.odd[4] == 'a\\0b' and 1 / state.odd[2] < 0) "
    "  state.first:grow() state.at = state.at + UP * UP.y "
    "  state.holes[math.random(12)] = math.random(2) == 1 and Plant:new(KINDS.large) or nil "
    "  local sum = #state.holes for key, plant in pairs(state.holes) do plant:grow() sum = sum * 1.1 + key end "
    "  room.impulse{body = 'ship', world = {math.sin(sum), sum ^ 0.3 - 2, 0}} "
    "end";

static void test_a_restored_room_goes_on_the_same(void **state)
{
    for (int period = 1; period <= 31; period += 15) {
        open_script(*state, busy_script);
        assert_restores_exactly(*state, 150, period);
    }
}

static uint64_t hash_after(fixture *test, const char *source)
{
    open_script(test, source);
    run(test, 1);
    return tl_room_hash(test->room);
}

static void test_the_hash_follows_the_state_and_not_its_history(void **state)
{
    uint64_t hash = hash_after(*state, "function on.tick() state.a = 1 state.b = {} end");
    assert_int_equal(hash, hash_after(*state, "function on.tick() state = {c = 1, b = {}, a = 1} state.c = nil end"));
    assert_int_not_equal(hash, hash_after(*state, "function on.tick() state.a = 1.0 state.b = {} end"));
    assert_int_not_equal(hash, hash_after(*state, "function on.tick() state.a = 1 state.b = {} math.random() end"));
}

static void test_long_chains_and_shared_strings_are_saved(void **state)
{
    fixture *test = *state;
    open_script(test, "function on.start() local text = ('a'):rep(1e5) "
                      "for _ = 1, 2e4 do state.head = {state.head, text} end end");
    run(test, 1);
    assert_at_most((double)tl_room_save(test->room, &test->pool, &test->error)->rules.len, 1e6);
    assert_restores_exactly(test, 1, 1);
}

static void test_changes_outside_state_are_errors(void **state)
{
    static const char *const cases[][2] = {
        {"function on.tick()\ncount = 1 end", "game.lua:2: the global \"count\" would not be saved"},
        {"count = 0 function on.tick() count = count + 1 end", "the global \"count\""},
        {"local count = 0\nfunction on.tick() count = 1 end", "game.lua:2: on.tick changed the file's local \"count\""},
        {"local seen local function mark() seen = true end function on.tick() mark() end", "local \"seen\""},
        {"local t = {}\nfunction on.tick() t = {} end", "game.lua:2: a hook changed the file's local \"t\""},
        {"local n = 1 function on.tick() n = 1.0 end", "local \"n\""},
        {"local t = {{hp = 1}} function on.tick()\nt[1].hp = 2 end", "game.lua:2: cannot set \"hp\""},
        {"local t = {} function on.tick() table.insert(t, 1) end", "constant"},
        {"local t = {} function on.tick() rawset(t, 1, 1) end", "constant"},
        {"local t = {} function on.tick() setmetatable(t, nil) end", "constant"},
        {"local t = setmetatable({}, {}) function on.tick() getmetatable(t).n = 1 end", "constant"},
        {"local M = {} function on.tick() getmetatable(setmetatable({}, M)).n = 1 end", "constant"},
        {"local v = vec(1, 2, 3) function on.tick() v.x = 2 end", "constant"},
        {"function on.tick() math.pi = 3 end", "constant"},
        {"function on.tick() on.tick = nil end", "constant"},
        {"function on.tick() room.parameters.lives = 9 end", "constant"},
        {"local word = ('a b'):gmatch('%a') function on.tick() word() end", "an iterator made outside the hooks"},
        {"local s = state function on.tick() s.a = 1 end", "state has a second name"},
        {"function on.tick() state = 3 end", "state must be a table"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(*state, cases[i][0], cases[i][1]);
}

static void test_constants_read_like_any_table(void **state)
{
    open_script(*state,
                "local T = {3, 1, 2, name = 'ship'} local AT = {1, 2, 3} local nan = 0/0 "
                "function string.shout(s) return s:upper() end "
                "function on.tick() local n = 0 for _ in pairs(T) do n = n + 1 end "
                "  for _ in ipairs(T) do n = n + 1 end assert(n == 7 and nan ~= nan) "
                "  assert(#T == 3 and rawlen(T) == 3 and rawget(T, 1) == 3 and next(T) == 1) "
                "  assert(table.concat(T) == '312' and select(3, table.unpack(T)) == 2 and ('a'):shout() == 'A') "
                "  room.set{body = T, position = AT} assert(room.body('ship').position == vec(AT)) end");
    run(*state, 2);
}

static void test_what_cannot_be_saved_is_named(void **state)
{
    fixture *test = *state;
    assert_fails(test, "function on.tick() if room.tick() == 9 then state.jobs = {{run = print}} end end",
                 "game.lua: state.jobs[1].run cannot be saved: it is a function");
    assert_fails(test, "function on.tick() state.by = {[{}] = 1} end", "state.by cannot be saved");

    open_script(test, "function on.tick() state.later = room.tick() > 0 and print end");
    run(test, 2);
    assert_null(tl_room_save(test->room, &test->pool, &test->error));
    assert_contains(test->error.message, "state.later");
}

static tl_room *restore_with(fixture *test, Tl__SavedRoom *saved, const uint8_t *bytes, size_t size)
{
    saved->rules = (ProtobufCBinaryData){size, (uint8_t *)bytes};
    tl_room_options options = with_lua();
    bool exact;
    return tl_room_restore(saved, &options, &exact, &test->error);
}

static void test_the_first_format_stays_as_it_is(void **state)
{
    /* As the comment in state.c spells it. */
    static const char bytes[] = "\1"
                                "\0\0\0\0\0\0\0\0"
                                "\0"
                                "\0\2"
                                "\4\1a\6\2"
                                "\4\1b\7\x40"
                                "\3\1"
                                "\2\1\0\0\0\0\0\0\0\5\1";
    fixture *test = *state;
    open_script(test, "local C = {} function on.start() state = {a = list('a'), b = on} return C end");
    run(test, 1);
    ProtobufCBinaryData saved = tl_room_save(test->room, &test->pool, &test->error)->rules;
    assert_int_equal(saved.len, sizeof bytes - 1);
    assert_memory_equal(saved.data, bytes, saved.len);
}

static void test_damaged_saves_are_refused_or_harmless(void **state)
{
    fixture *test = *state;
    open_script(test, busy_script);
    run(test, 9);
    Tl__SavedRoom *saved = tl_room_save(test->room, &test->pool, &test->error);
    ProtobufCBinaryData whole = saved->rules;
    for (size_t size = 0; size < whole.len; size += 3) {
        assert_null(restore_with(test, saved, whole.data, size));
        assert_contains(test->error.message, "damaged");
    }
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        uint8_t *bytes = (uint8_t *)tl_pool_copy_text(&test->pool, (char *)whole.data, whole.len);
        bytes[random_bits(&seed) % whole.len] = (uint8_t)(random_bits(&seed) % (i % 2 ? 8 : 256));
        tl_room *room = restore_with(test, saved, bytes, whole.len);
        if (room) {
            tl_room_step(room, NULL, 0, NULL, NULL);
            tl_room_hash(room);
        }
        tl_room_destroy(room);
    }
    whole.data[0] = 2;
    assert_null(restore_with(test, saved, whole.data, whole.len));
    assert_contains(test->error.message, "format 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RULES_TEST(test_a_restored_room_goes_on_the_same),
        RULES_TEST(test_the_hash_follows_the_state_and_not_its_history),
        RULES_TEST(test_long_chains_and_shared_strings_are_saved),
        RULES_TEST(test_changes_outside_state_are_errors),
        RULES_TEST(test_constants_read_like_any_table),
        RULES_TEST(test_what_cannot_be_saved_is_named),
        RULES_TEST(test_the_first_format_stays_as_it_is),
        RULES_TEST(test_damaged_saves_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
