/* The functions that stand in for Lua's own do what its manual says, and the same in every process. */
#include "fixture.h"

static void test_keys_come_in_order(void **state)
{
    assert_runs(*state,
                "local t = {b = 1, [2] = 1, [true] = 1, a = 1, [-1] = 1, [1.5] = 1, B = 1, [false] = 1, ab = 1} "
                "local function walk(...) local s = '' for k in ... do s = s .. ' ' .. tostring(k) end "
                "    return s end "
                "assert(walk(pairs(t)) == ' false true -1 1.5 2 B a ab b') "
                "assert(walk(next, t) == walk(pairs(t)) and next({}) == nil) "
                "local seen = 0 for k in pairs(t) do t.a, t[k], seen = nil, nil, seen + 1 end "
                "assert(seen == 8 and next(t) == nil)");
}

static void test_length_depends_only_on_the_contents(void **state)
{
    assert_runs(*state, "for mask = 0, 255 do "
                        "  local grown, holed = {}, {1, 1, 1, 1, 1, 1, 1, 1} "
                        "  for i = 8, 1, -1 do "
                        "    if mask >> (i - 1) & 1 == 1 then grown[i] = false else holed[i] = nil end end "
                        "  local n = #grown "
                        "  assert(n == #holed and n == rawlen(holed) and n == select('#', table.unpack(holed))) "
                        "  assert((n == 0 or holed[n]) and not holed[n + 1]) end");
}

static void test_sort_is_stable(void **state)
{
    assert_runs(*state, "for _, n in ipairs{0, 1, 2, 3, 7, 500} do local t = {} "
                        "  for i = 1, n do t[i] = {key = math.random(5), place = i} end "
                        "  table.sort(t, function(a, b) return a.key < b.key end) assert(#t == n) "
                        "  for i = 2, n do local a, b = t[i - 1], t[i] "
                        "    assert(a.key < b.key or a.key == b.key and a.place < b.place) end end "
                        "local words = {'b', 'é', 'B', 'a'} table.sort(words) "
                        "assert(table.concat(words, ' ') == 'B a b é')");
}

static void test_lists_grow_and_shrink(void **state)
{
    assert_runs(*state, "local t = {1, 3} table.insert(t, 4) table.insert(t, 2, 2) "
                        "assert(table.concat(t) == '1234' and table.concat(t, ',', 2, 3) == '2,3') "
                        "assert(table.remove(t, 1) == 1 and table.remove(t) == 4 and table.concat(t) == '23') "
                        "assert(table.remove({}) == nil and not pcall(table.insert, t, 9, 1))");
}

static void test_patterns_follow_the_manual(void **state)
{
    assert_runs(*state,
                "local function is(want, ...) local got = table.pack(...) "
                "  for i = 1, got.n do got[i] = tostring(got[i]) end "
                "  got = table.concat(got, '|') assert(got == want, got .. ' is not ' .. want) end "
                "is('3|4', ('hello'):find('l+')) is('nil', ('hello'):find('^e')) is('2|2', ('a.b'):find('.', 1, true)) "
                "is('4|3', ('abc'):find('', 4)) is('nil', ('abc'):find('', 5)) is('3|3', ('aba'):find('a', -1)) "
                "is('1|5|key|7', ('key=7'):find('(%a+)=(%d)$')) is('3|5', ('flaaap'):match('()aa()')) "
                "is('a b', ('  a b '):match('^%s*(.-)%s*$')) is('(a(b))', ('x(a(b))y'):match('%b()')) "
                "is('\"|hi', ('say \"hi\"'):match('([\"\\'])(.-)%1')) is(']-', ('a]-'):match('[]-]+')) "
                "is('X1', ('abX1'):match('[^a-z]+')) is('.', ('a.'):match('[%p]')) is('ab', ('ab1'):match('%D+')) "
                "is('color', ('color'):match('colou?r')) is('a$b', ('a$b'):match('a$b')) "
                "is('- (-) -|3', ('THE (quick) fox'):gsub('%f[%w]%w+', '-')) is('-a-b-|3', ('ab'):gsub('', '-')) "
                "is('b a%|1', ('a b'):gsub('(%w) (%w)', '%2 %1%%')) is('aa b|1', ('a b'):gsub('%w', '%0%0', 1)) "
                "is('1 $y|2', ('$x $y'):gsub('%$(%w)', {x = 1})) is('AB|2', ('ab'):gsub('.', string.upper)) "
                "is('xaa|1', ('aaa'):gsub('^a', 'x')) is('-b-|2', ('aba'):gsub('a*', '-')) "
                "local s = '' for k, v in ('a=1, b=2'):gmatch('(%w)=(%w)') do s = s .. v .. k end is('1a2b', s) "
                "for _, bad in ipairs{'[a', '%', '(a', 'a)', '%1', '%b(', '%fa', '[', '[^', '[%'} do "
                "  assert(not pcall(string.match, 'a', bad), bad) end");
}

static void test_math_is_right(void **state)
{
    assert_runs(*state,
                "local function near(a, b) assert(math.abs(a - b) < 1e-15, a) end local two, ten = 2, 10 "
                "near(math.sin(math.pi / 6), 0.5) near(math.cos(math.pi / 3), 0.5) near(math.tan(math.pi / 4), 1) "
                "near(math.asin(1), math.pi / 2) near(math.acos(-1), math.pi) near(math.atan(1, -1), math.pi * 0.75) "
                "near(math.log(math.exp(1)), 1) near(math.log(81, 3), 4) near(8 ^ (1 / 3), 2) "
                "assert(math.log(8, 2) == 3 and math.log(1000, 10) == 3) "
                "assert(two ^ 53 == 1 << 53 and ten ^ 15 == 1e15 and (-3) ^ 3 == -27 and two ^ -2 == 0.25) "
                "assert(math.clamp(5, 0, 3) == 3 and math.clamp(-1, 0, 3) == 0 and math.clamp(0/0, 1, 3) == 1)");
}

static void test_random_numbers_are_splitmix_of_the_seed(void **state)
{
    fixture *test = *state;
    uint64_t seed = 77;
    char body[256];
    (void)snprintf(body, sizeof body,
                   "assert(math.random() == %a) local seen = {} "
                   "for _ = 1, 99 do seen[math.random(2, 4) - 1] = true end assert(#seen == 3 and not seen[0])",
                   random_between(&seed, 0, 1));
    Tl__Scene *scene = scene_with(test, in_start(test, body));
    scene->seed = 77;
    open_scene(test, scene);
    run(test, 1);
}

static void test_protected_calls_catch_ordinary_errors(void **state)
{
    assert_runs(*state, "assert(select('#', pcall(math.modf, 1.5)) == 3) "
                        "local ok, why = pcall(error, 'no', 0) assert(ok == false and why == 'no') "
                        "ok, why = xpcall(error, string.upper, 'no', 0) assert(ok == false and why == 'NO') "
                        "ok, why = xpcall(math.abs, error, -2) assert(ok == true and why == 2)");
}

static void test_vectors_and_rotations(void **state)
{
    assert_runs(*state,
                "local function near(a, b) assert((a - b):length() < 1e-12, tostring(a)) end "
                "local v = vec(1, 2, 2) "
                "assert(v.x == 1 and v[3] == 2 and v.w == nil and v:length() == 3 and v:dot{1, 1, 1} == 5) "
                "assert(2 * v - v / 1 + {0, 0, 1} == vec(1, 2, 3) and -v == v * -1 and vec():unit() == vec()) "
                "assert(vec(1, 0, 0):cross{0, 1, 0} == vec(0, 0, 1)) near(vec(0, 3e200, 4e200):unit(), {0, 0.6, 0.8}) "
                "v.y = 5 assert(v[2] == 5 and tostring(v) == '[1.0, 5.0, 2.0]') "
                "local yaw, roll = quat({0, 2, 0}, math.pi / 2), quat(0, 0, 1, 1) "
                "near(yaw * {0, 0, 1}, {1, 0, 0}) near(roll * yaw * {0, 0, 1}, {0, 1, 0}) "
                "near(yaw:inverse() * {1, 0, 0}, {0, 0, 1}) assert(quat().w == 1)");
}

static void test_checked_lets_only_the_shape_through(void **state)
{
    assert_runs(*state, "local shape = {aim = 'direction', power = {0, 1}, note = 'string?', at = {row = 'integer'}} "
                        "local got = checked({aim = {0, 2, 0}, power = 1, at = {row = 3}, extra = 1}, shape) "
                        "assert(got.aim == vec(0, 1, 0) and got.power == 1 and got.at.row == 3 and not got.extra) "
                        "for key, values in pairs{aim = {{0, 0, 0}, {1, 2}, {1, 2, '3'}, {1e300, 0, 0}, 'up'}, "
                        "    power = {2, '1', {}}, note = {7, '\\n', ('a'):rep(257)}, at = {1, {}, {row = 1.5}}} do "
                        "  for _, value in ipairs(values) do local data = {aim = {0, 2, 0}, power = 1, at = {row = 3}} "
                        "    data[key] = value assert(checked(data, shape) == nil, key) end end "
                        "assert(checked(nil, {a = 'number?'}) and not checked(nil, shape) and not checked(3, {})) "
                        "assert(checked(false, 'boolean') == false)");
    assert_start_fails(*state, "checked(1, 'float')", "\"float\" is not boolean");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RULES_TEST(test_keys_come_in_order),
        RULES_TEST(test_length_depends_only_on_the_contents),
        RULES_TEST(test_sort_is_stable),
        RULES_TEST(test_lists_grow_and_shrink),
        RULES_TEST(test_patterns_follow_the_manual),
        RULES_TEST(test_math_is_right),
        RULES_TEST(test_random_numbers_are_splitmix_of_the_seed),
        RULES_TEST(test_protected_calls_catch_ordinary_errors),
        RULES_TEST(test_vectors_and_rotations),
        RULES_TEST(test_checked_lets_only_the_shape_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
