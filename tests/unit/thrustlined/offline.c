/* simulate, check and scenes, run as a user runs them, in a scratch folder. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "save.pb-c.h"
#include "scene_text.h"
#include "scratch.h"
#include "store/save_file.h"

typedef struct fixture {
    char out[1 << 16], err[1 << 12];
} fixture;

static int set_up(void **state)
{
    static fixture test;
    *state = &test;
    return enter_scratch(state);
}

static int spawn(const char *out, const char *err, char *const *argv)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY, 0600);
    pid_t child;
    assert_int_equal(posix_spawn(&child, argv[0], &actions, NULL, argv, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static int capture(fixture *test, char *const *argv)
{
    int status = spawn("out", "err", argv);
    load("out", test->out, sizeof test->out);
    load("err", test->err, sizeof test->err);
    return status;
}

#define WORDS(...) ((char *[]){__VA_ARGS__, NULL})
#define RUN(test, ...) capture(test, WORDS(THRUSTLINED, __VA_ARGS__))

static void test_simulate_prints_the_first_every_kth_and_last_tick(void **state)
{
    fixture *test = *state;
    assert_int_equal(RUN(test, "simulate", "pong", "--ticks", "10", "--every", "4"), 0);
    assert_string_equal(test->err, "");
    const char *starts[] = {"{\"tick\": 0,", "{\"tick\": 4,", "{\"tick\": 8,", "{\"tick\": 10,"};
    const char *line = test->out;
    for (size_t i = 0; i < 4; i++) {
        assert_memory_equal(line, starts[i], strlen(starts[i]));
        line += strcspn(line, "\n") + 1;
    }
    assert_string_equal(line, "");
    assert_contains(test->out, "\"energy\": {\"kinetic\": 38.94");
}

static void test_simulate_warns_of_a_start_that_is_too_crowded(void **state)
{
    fixture *test = *state;
    save("crowd.yaml", "parameters: {n: 129}\n"
                       "templates: [{name: ball, bodies: [{shapes: [{sphere: {radius: 1}}]}]}]\n"
                       "instances: [{template: ball, grid: {count: [n, 1, 1], spacing: [0.001, 0, 0]}}]");
    assert_int_equal(RUN(test, "simulate", "crowd.yaml", "--ticks", "1"), 0);
    assert_contains(test->err, "warning: 129 bodies start with 128 near neighbors");
    assert_int_equal(RUN(test, "simulate", "crowd.yaml", "--ticks", "1", "--set", "n=128"), 0);
    assert_string_equal(test->err, "");
}

static void test_threads_and_simd_change_no_bit(void **state)
{
    fixture *test = *state;
    assert_int_equal(RUN(test, "simulate", "arena", "--ticks", "200"), 0);
    char *want = strdup(test->out);
    assert_int_equal(RUN(test, "simulate", "arena", "--ticks", "200", "--threads", "5", "--simd", "baseline"), 0);
    assert_string_equal(test->out, want);
    free(want);
}

static void test_csv_keeps_names_as_text(void **state)
{
    fixture *test = *state;
    save("scene.yaml", "{rate: 2, bodies: [{name: '=1+\"a\",b', motion: static, position: [1, -2.5, 3]}]}");
    assert_int_equal(RUN(test, "simulate", "scene.yaml", "--ticks", "1", "--csv"), 0);
    assert_string_equal(test->out, "tick,time,id,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep,frozen\n"
                                   "0,0,1,\"'=1+\"\"a\"\",b\",1,-2.5,3,0,0,0,1,0,0,0,0,0,0,0,0\n"
                                   "1,0.5,1,\"'=1+\"\"a\"\",b\",1,-2.5,3,0,0,0,1,0,0,0,0,0,0,0,0\n");
}

static void test_a_terminal_gets_a_progress_bar(void **state)
{
    fixture *test = *state;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_int_equal(unlockpt(terminal), 0);
    assert_int_equal(spawn("out", ptsname(terminal), WORDS(THRUSTLINED, "simulate", "pong", "--ticks", "2")), 0);
    assert_true(read(terminal, test->err, sizeof test->err - 1) > 0);
    assert_contains(test->err, "50%  tick 1 of 2");
    close(terminal);
}

static void test_check_names_the_file_line_key_and_cause(void **state)
{
    fixture *test = *state;
    save("scene.yaml", "bodies:\n  - name: crate\n    shapes:\n      - sphere:\n          radius: -1\n");
    assert_int_equal(RUN(test, "check", "scene.yaml"), 1);
    assert_contains(test->err, "scene.yaml:5: bodies[0].shapes[0].sphere.radius: -1 is out of range");
    assert_string_equal(test->out, "");
}

static void test_a_file_comes_before_a_shipped_scene_but_a_folder_does_not(void **state)
{
    fixture *test = *state;
    save("pong", "{}");
    assert_int_equal(RUN(test, "check", "pong"), 0);
    assert_contains(test->out, "0 bodies");
    assert_int_equal(mkdir("cliff", 0700), 0);
    assert_int_equal(RUN(test, "check", "cliff"), 0);
    assert_int_equal(RUN(test, "check", "./cliff"), 1);
    assert_contains(test->err, "./cliff: Is a directory");
    assert_int_equal(RUN(test, "check", "helicoptr"), 1);
    assert_contains(test->err, "did you mean \"helicopter\"?");
}

static void test_bad_usage_and_lost_output_are_failures(void **state)
{
    fixture *test = *state;
    assert_int_equal(RUN(test, "simulate", "pong"), 2);
    assert_int_equal(RUN(test, "simulate", "pong", "--ticks", "1", "--every", "0"), 2);
    assert_int_equal(RUN(test, "simulate", "pong", "--ticks", "1", "--threads", "257"), 2);
    assert_int_equal(RUN(test, "simulate", "pong", "--ticks", "1", "--simd", "neon"), 2);
    assert_int_equal(spawn("/dev/full", "err", WORDS(THRUSTLINED, "simulate", "pong", "--ticks", "1e12")), 1);
}

static const char *last_line(const char *text)
{
    return memrchr(text, '\n', strlen(text) - 1);
}

static void test_a_restored_run_ends_as_an_unbroken_one(void **state)
{
    fixture *test = *state;
    char *scenes[] = {"crane", "hills", "rocket", "track"};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        assert_int_equal(RUN(test, "simulate", scenes[i], "--ticks", "400"), 0);
        char *want = strndup(last_line(test->out), strstr(last_line(test->out), "\"events\"") - last_line(test->out));
        assert_int_equal(RUN(test, "simulate", scenes[i], "--ticks", "130", "--save", "room"), 0);
        assert_int_equal(RUN(test, "simulate", scenes[i], "--ticks", "70", "--restore", "room", "--save", "room"), 0);
        assert_contains(test->out, "{\"tick\": 130,");
        assert_int_equal(RUN(test, "simulate", scenes[i], "--ticks", "200", "--restore", "room", "--simd", "baseline"),
                         0);
        assert_string_equal(test->err, "");
        assert_contains(test->out, want);
        free(want);
    }
}

static void test_a_save_belongs_to_its_scenes_values(void **state)
{
    fixture *test = *state;
    save("a.yaml", "bodies: [{mass: 2, shapes: [sphere: {radius: 1}]}]");
    assert_int_equal(RUN(test, "simulate", "a.yaml", "--ticks", "1", "--save", "room"), 0);
    save("b.yaml", "description: Tidied\nrate: 60\nbodies:\n  - shapes: [sphere: {radius: 1.0}]\n    mass: 2");
    assert_int_equal(RUN(test, "simulate", "b.yaml", "--ticks", "1", "--restore", "room"), 0);
    save("b.yaml", "bodies:\n  - shapes: [sphere: {radius: 1}]\n    mass: 3");
    assert_int_equal(RUN(test, "simulate", "b.yaml", "--ticks", "1", "--restore", "room"), 1);
    assert_contains(test->err, "room: is a save of a different scene (b.yaml:3: bodies[0].mass: differs)");
    assert_int_equal(truncate("room", 40), 0);
    assert_int_equal(RUN(test, "simulate", "a.yaml", "--ticks", "1", "--restore", "room"), 1);
    assert_contains(test->err, "room: is truncated");
    assert_string_equal(test->out, "");
}

/* The physics' section starts with a checksum of the rest, and then its revision. Every revision keeps to that. */
static void raise_physics_revision(const char *path, bool mend_checksum)
{
    tl_pool pool = {0};
    tl_error error;
    Tl__SavedRoom *saved = (Tl__SavedRoom *)tl_save_file_read(path, &tl__saved_room__descriptor, &pool, &error);
    assert_non_null(saved);
    uint64_t checksum;
    uint8_t *rest = saved->physics.data + sizeof checksum;
    size_t size = (saved->physics.len - sizeof checksum) / 2; /* Another revision has another layout. */
    rest[0]++;
    saved->physics.len = sizeof checksum + size;
    checksum = XXH3_64bits(rest, size);
    if (mend_checksum)
        memcpy(saved->physics.data, &checksum, sizeof checksum);
    assert_true(tl_save_file_write(path, &saved->base, &error));
    tl_pool_free(&pool);
}

static void test_a_save_from_another_revision_goes_on_with_a_warning(void **state)
{
    fixture *test = *state;
    save("scene.yaml",
         "{rate: 4, gravity: [0, -8, 0], bodies: [{velocity: [3, 0, 0], shapes: [sphere: {radius: 1}]}]}");
    assert_int_equal(RUN(test, "simulate", "scene.yaml", "--ticks", "4", "--save", "room"), 0);
    raise_physics_revision("room", true);
    assert_int_equal(RUN(test, "simulate", "scene.yaml", "--ticks", "4", "--restore", "room", "--save", "room"), 0);
    assert_contains(test->err, "warning: room is from another revision of the physics");
    assert_contains(last_line(test->out), "{\"tick\": 8,");
    assert_contains(last_line(test->out), "\"position\": [6, -16, 0]");
    assert_contains(last_line(test->out), "\"velocity\": [3, -16, 0]");

    assert_int_equal(RUN(test, "simulate", "scene.yaml", "--ticks", "1", "--restore", "room"), 0);
    assert_string_equal(test->err, "");
    raise_physics_revision("room", false);
    assert_int_equal(RUN(test, "simulate", "scene.yaml", "--ticks", "1", "--restore", "room"), 1);
    assert_contains(test->err, "room: physics: this section is damaged");
}

static void test_a_save_that_would_fail_or_harm_stops_the_run_at_once(void **state)
{
    fixture *test = *state;
    save("scene.yaml", "{}");
    assert_int_equal(RUN(test, "simulate", "scene.yaml", "--ticks", "1", "--save", "gone/room"), 1);
    assert_contains(test->err, "cannot save to gone/room: No such file");
    assert_string_equal(test->out, "");
    assert_int_equal(RUN(test, "simulate", "scene.yaml", "--ticks", "1", "--save", "./scene.yaml"), 1);
    assert_contains(test->err, "it is the scene file");
    assert_int_equal(
        spawn("/dev/full", "err", WORDS(THRUSTLINED, "simulate", "pong", "--ticks", "9", "--save", "room")), 1);
    assert_int_not_equal(access("room", F_OK), 0);
}

static void test_a_moved_installation_finds_its_scenes(void **state)
{
    fixture *test = *state;
    assert_int_equal(
        capture(test, WORDS(CMAKE, "--install", SERVER_BUILD, "--component", "programs", "--prefix", "here")), 0);
    assert_int_equal(rename("here", "there"), 0);
    assert_int_equal(capture(test, WORDS("there/bin/thrustlined", "scenes")), 0);
    assert_contains(test->out, "\nhelicopter   A twin-thruster craft");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_simulate_prints_the_first_every_kth_and_last_tick, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_simulate_warns_of_a_start_that_is_too_crowded, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_threads_and_simd_change_no_bit, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_csv_keeps_names_as_text, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_a_terminal_gets_a_progress_bar, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_check_names_the_file_line_key_and_cause, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_a_file_comes_before_a_shipped_scene_but_a_folder_does_not, set_up,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(test_bad_usage_and_lost_output_are_failures, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_a_restored_run_ends_as_an_unbroken_one, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_a_save_belongs_to_its_scenes_values, set_up, leave_scratch),
        cmocka_unit_test_setup_teardown(test_a_save_from_another_revision_goes_on_with_a_warning, set_up,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(test_a_save_that_would_fail_or_harm_stops_the_run_at_once, set_up,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(test_a_moved_installation_finds_its_scenes, set_up, leave_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
