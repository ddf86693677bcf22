#include <stdio.h>
#include <string.h>

#include "kernels/kernels.h"
#include "worlds.h"

static const tl_parameter constants[] = {{"R", 1.5}, {"k_2", 4}, {"\xce\xb8", 0.5}};
static const tl_parameters parameters = {constants, 3};

static void test_grammar_is_that_of_mathematics(void **unused)
{
    (void)unused;
    const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 + 2 * 3", 7},
        {"-2^2", -4},
        {"2^3^2", 512},
        {"2^-1", 0.5},
        {"8 / 4 / 2", 1},
        {"7 - 2 - 1", 4},
        {"-(-R) * +k_2", 6},
        {"1.5e2 + .5", 150.5},
        {"pi / 4", M_PI / 4},
        {"tan(pi / 4)", 1},
        {"atan2(1, -1)", 0.75 * M_PI},
        {"log(exp(3))", 3},
        {"min(1, 2) + max(3, abs(-4))", 5},
        {" sqrt ( 9 )\n", 3},
        {"(-2)^3", -8},
        {"cos(2 * \xce\xb8)", 0.5403023058681398},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double value = NAN;
        tl_expression_error error;
        assert_ok(tl_expression_evaluate(cases[i].text, parameters, &value, &error));
        assert_near(value, cases[i].value, 1e-14);
    }
}

static void test_mistakes_are_located(void **unused)
{
    (void)unused;
    const struct {
        const char *text;
        uint32_t offset, length;
        bool unknown;
    } cases[] = {
        {"2 * stiff", 4, 5, true},  {"sinn(x)", 0, 4, true}, {"(x + 1", 6, 0, false}, {"x +* 2", 3, 1, false},
        {"2 x", 2, 1, false},       {"x)", 1, 1, false},     {"", 0, 0, false},       {"min(x)", 5, 0, false},
        {"sin(x, 1)", 5, 0, false}, {"x ** 2", 2, 2, false}, {"1e999", 0, 5, false},  {"sin x", 0, 3, false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tl_expression_error error;
        assert_int_equal(tl_expression_check(cases[i].text, parameters, (const char *[]){"x"}, 1, &error), TL_INVALID);
        assert_int_equal(error.offset, cases[i].offset);
        assert_int_equal(error.length, cases[i].length);
        assert_int_equal(error.unknown_name, cases[i].unknown);
    }
}

static void test_length_and_depth_have_limits(void **unused)
{
    (void)unused;
    static char text[TL_MAX_EXPRESSION_BYTES + 2];
    double value = 0;
    tl_expression_error error;
    for (size_t depth = TL_MAX_EXPRESSION_DEPTH; depth <= TL_MAX_EXPRESSION_DEPTH + 1; depth++) {
        memset(text, '(', depth);
        text[depth] = '1';
        memset(text + depth + 1, ')', depth);
        assert_int_equal(tl_expression_evaluate(text, parameters, &value, &error),
                         depth > TL_MAX_EXPRESSION_DEPTH ? TL_INVALID : TL_OK);
    }
    for (size_t i = 0; i < sizeof text - 1; i++)
        text[i] = i % 2 ? '+' : '1';
    assert_int_equal(tl_expression_evaluate(text, parameters, &value, &error), TL_INVALID);
    assert_int_equal(tl_expression_evaluate(text + 2, parameters, &value, &error), TL_OK);
    assert_near(value, TL_MAX_EXPRESSION_BYTES / 2.0, 0);
}

/* Each @ is another expression. The forms keep every function within its domain. */
static char *write_random(char *out, uint64_t *seed, int depth)
{
    const char *leaves[] = {"x", "y", "x", "y", "R", "0.3"};
    const char *forms[] = {"(@ + @)",
                           "(@ - @)",
                           "(@ * @)",
                           "(@ / (1 + @^2))",
                           "(-@)",
                           "sin(@)",
                           "cos(@)",
                           "tan(sin(@))",
                           "exp(sin(@))",
                           "log(2 + @^2)",
                           "sqrt(1 + @^2)",
                           "atan2(@, 2 + cos(@))",
                           "abs(@)",
                           "min(@, @)",
                           "max(@, @)",
                           "((2 + sin(@))^cos(@))",
                           "((2 + cos(@))^-3)"};
    for (const char *form = depth ? forms[random_bits(seed) % 17] : leaves[random_bits(seed) % 6]; *form; form++) {
        if (*form == '@')
            out = write_random(out, seed, depth - 1);
        else
            *out++ = *form;
    }
    *out = '\0';
    return out;
}

/* Outputs: f, its derivatives by x and y, and theirs by x. */
enum { OUTPUTS = 5 };

static tl_tape compile_random(uint64_t *seed, tl_term *outputs)
{
    char text[4096];
    write_random(text, seed, 4);
    tl_graph graph;
    tl_graph_init(&graph);
    tl_term inputs[2];
    for (uint32_t i = 0; i < 2; i++)
        inputs[i] = tl_term_input(&graph, i);
    tl_expression_error error;
    assert_true(
        tl_graph_parse(&graph, text, &(tl_scope){parameters, (const char *[]){"x", "y"}, inputs, 2}, outputs, &error));
    tl_graph_partial(&graph, 0, outputs, 1, outputs + 1);
    tl_graph_partial(&graph, 1, outputs, 1, outputs + 2);
    tl_graph_partial(&graph, 0, outputs + 1, 2, outputs + 3);
    tl_tape tape = tl_tape_compile(&graph, 2, 2, outputs, OUTPUTS);
    tl_graph_free(&graph);
    return tape;
}

/* The central difference along an input, from one run with a point in each half. */
static double slope(const tl_tape *tape, tl_twin *registers, const double at[2], int input, uint32_t output)
{
    const double step = 1e-6;
    for (int i = 0; i < 2; i++)
        registers[i] = at[i] + (tl_twin){-step, step} * (double)(i == input);
    tl_tape_run(tape, 0, tape->instructions.count, registers);
    return (registers[output][1] - registers[output][0]) / (2 * step);
}

static void test_derivatives_match_numerical_ones(void **unused)
{
    (void)unused;
    uint64_t seed = 6;
    for (int trial = 0; trial < 1000; trial++) {
        tl_term outputs[OUTPUTS];
        tl_tape tape = compile_random(&seed, outputs);
        tl_twin *registers = tl_allocate_aligned(tape.register_count * sizeof *registers);
        tl_tape_load_constants(&tape, (double *)registers, 2);
        double at[2];
        for (int i = 0; i < 2; i++)
            at[i] = random_between(&seed, -2, 2);
        const int sources[][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
        for (int i = 0; i < 4; i++) {
            double numerical = slope(&tape, registers, at, sources[i][1], outputs[sources[i][0]]);
            double exact = (registers[outputs[1 + i]][0] + registers[outputs[1 + i]][1]) / 2;
            assert_near(exact, numerical, 1e-6 * (1 + fabs(numerical)));
        }
        free(registers);
        tl_tape_free(&tape);
    }
}

static void assert_wide_run_agrees(const tl_kernels *kernels, const tl_tape *tape, const tl_term *outputs,
                                   uint64_t *seed)
{
    double *wide = tl_allocate_aligned(tape->register_count * sizeof(double[TL_TAPE_WIDTH]));
    tl_twin *narrow = tl_allocate_aligned(tape->register_count * sizeof *narrow);
    tl_tape_load_constants(tape, wide, TL_TAPE_WIDTH);
    tl_tape_load_constants(tape, (double *)narrow, 2);
    for (int i = 0; i < 2 * TL_TAPE_WIDTH; i++)
        wide[i] = random_between(seed, -1, 1) * (i % 5 ? 3 : 1000);
    kernels->run_tape(tape, wide);
    for (int lane = 0; lane < TL_TAPE_WIDTH; lane++) {
        narrow[0][0] = wide[lane];
        narrow[1][0] = wide[TL_TAPE_WIDTH + lane];
        tl_tape_run(tape, 0, tape->instructions.count, narrow);
        for (int i = 0; i < OUTPUTS; i++)
            assert_near(wide[outputs[i] * TL_TAPE_WIDTH + lane], narrow[outputs[i]][0], 0);
    }
    free(wide);
    free(narrow);
}

extern const tl_kernels tl_sixteen_kernels;

static void test_every_width_gives_the_same_bits(void **unused)
{
    (void)unused;
    uint64_t seed = 7;
    for (int trial = 0; trial < 200; trial++) {
        tl_term outputs[OUTPUTS];
        tl_tape tape = compile_random(&seed, outputs);
        assert_wide_run_agrees(&tl_sixteen_kernels, &tape, outputs, &seed);
        assert_wide_run_agrees(tl_kernels_for(TL_SIMD_AUTO), &tape, outputs, &seed);
        tl_tape_free(&tape);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_grammar_is_that_of_mathematics),  cmocka_unit_test(test_mistakes_are_located),
        cmocka_unit_test(test_length_and_depth_have_limits),    cmocka_unit_test(test_derivatives_match_numerical_ones),
        cmocka_unit_test(test_every_width_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
