/* Parameters, and expressions in place of numbers. */
#define _GNU_SOURCE
#include "loading.h"

static void test_any_number_may_use_parameters_from_anywhere_in_the_file(void **state)
{
    (void)state;
    save("scene.yaml", "gravity: [pi / 4, -R^2, \"max(R, 2)\"]\n"
                       "timeline: [{tick: 4 * R}]\n"
                       "bodies: [{name: 2 * R, shapes: [{hull: {points: [[D, 0, 0]]}}]}]\n"
                       "parameters: {R: 1.5, D: 2 * R}\n");
    tl_scene_file file;
    open_path(&file, "scene.yaml");
    const Tl__Scene *scene = file.scene;
    assert_near(scene->gravity[0], M_PI / 4, 0);
    assert_near(scene->gravity[1], -2.25, 0);
    assert_near(scene->gravity[2], 2, 0);
    assert_int_equal(scene->timeline[0]->tick, 6);
    assert_string_equal(scene->bodies[0]->name, "2 * R");
    assert_near(scene->bodies[0]->shapes[0]->hull->points->xyz[0], 3, 0);
    assert_int_equal(scene->n_parameters, 2);
    assert_string_equal(scene->parameters[1]->name, "D");
    assert_near(scene->parameters[1]->value, 3, 0);
    tl_scene_file_close(&file);
}

static void test_a_bare_number_is_an_expression(void **state)
{
    (void)state;
    save("scene.yaml", "mechanisms: [{bodies: [{position: [u, 0, -1.5]}]}]");
    tl_scene_file file;
    open_path(&file, "scene.yaml");
    assert_string_equal(file.scene->mechanisms[0]->bodies[0]->position[2], "-1.5");
    tl_scene_file_close(&file);
}

static void test_the_last_override_comes_before_what_depends_on_it(void **state)
{
    (void)state;
    save("scene.yaml", "parameters: {k: 5, R: 1, R2: R^2}\nrate: 10 * R2");
    const tl_override items[] = {{"R", 1, "7"}, {"R", 1, "k - 2"}};
    tl_scene_file file;
    tl_located_error error;
    assert_true(tl_scene_file_open_with(&file, "scene.yaml", "", (tl_overrides){items, 2}, &error));
    assert_near(file.scene->parameters[1]->value, 3, 0);
    assert_near(file.scene->rate, 90, 0);
    tl_scene_file_close(&file);
}

static void assert_mistake(const char *text, const char *place, const char *cause)
{
    save("scene.yaml", text);
    tl_scene_file file;
    tl_located_error error;
    assert_false(tl_scene_file_open(&file, "scene.yaml", "", &error));
    assert_contains(error.text, place);
    assert_contains(error.text, cause);
}

static void test_mistakes_are_quoted_and_placed(void **state)
{
    (void)state;
    static const char *const mistakes[][3] = {
        {"parameters: {speed: 1}\nrate: 2 * sped",
         "scene.yaml:2: rate: ", "\"2 * sped\", column 5: unknown name \"sped\"; did you mean \"speed\"?"},
        {"parameters: {θ: 1}\nrate: θ + φ", ":2: rate: ", "column 5"},
        {"parameters:\n  a: b\n  b: 1", ":2: parameters.a: ", "defined so far"},
        {"parameters:\n  a: 1\n  2b: 1", ":3: parameters.2b: ", "no digit"},
        {"parameters: {pi: 3}", ":1: parameters.pi: ", "not pi"},
        {"parameters: {a: }", ":1: parameters.a: ", "no value"},
        {"parameters: [1]", ":1: parameters: ", "names and numbers"},
        {"rate: sqr(4)", ":1: rate: ", "did you mean \"sqrt\"?"},
        {"rate: 60 * t", ":1: rate: ", "unknown name \"t\""},
        {"rate: 60Hz", ":1: rate: ", "column 3"},
        {"gravity: [min(1, 2), 0, 0]", ":1: gravity[0]: ", "in quotes"},
        {"potentials: [{expression: max(x, 0)}]", ":1: potentials[0]", "in quotes"},
        {"rate: 1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+"
         "1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+oops",
         ":1: rate: in \"...", "1+oops\", column 141"},
        {"rate: 1 / 0", ":1: rate: ", "finite"},
        {"rate: sqrt(-1)", ":1: rate: ", "finite"},
        {"version: 3 / 2", ":1: version: ", "whole number, but \"3 / 2\" is 1.5"},
        {"version: 1 - 2", ":1: version: ", "out of range"},
        {"rate: 1,5", ":1: rate: ", "decimal point"},
        {"rate: .nan", ":1: rate: ", "expected a finite number"},
        {"rate: -Infinity", ":1: rate: ", "expected a finite number"},
        {"rate: 1e999", ":1: rate: ", "expected a finite number"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        assert_mistake(mistakes[i][0], mistakes[i][1], mistakes[i][2]);
}

static void test_too_many_parameters_are_refused(void **state)
{
    (void)state;
    char text[16384] = "parameters:\n";
    for (int i = 0; i <= 1024; i++)
        (void)snprintf(text + strlen(text), 24, " p%d: 1\n", i);
    assert_mistake(text, ":1026: parameters.p1024: ", "at most 1024");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(test_any_number_may_use_parameters_from_anywhere_in_the_file),
        scratch_test(test_a_bare_number_is_an_expression),
        scratch_test(test_the_last_override_comes_before_what_depends_on_it),
        scratch_test(test_mistakes_are_quoted_and_placed),
        scratch_test(test_too_many_parameters_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
