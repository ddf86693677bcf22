/* An expression: checked, evaluated and sampled, and differentiated as a potential and in a mechanism. */
#include "model/expression.h"

#include <string.h>

#include "rooms.h"

/* Each part of the input, up to a semicolon, goes in the place of one expression. */
static const char scene_text[] =
    "parameters: {k: 2, zero: 0}\n"
    "bodies:\n"
    "- &ball {name: free, position: [3, 2, 1], mass: 1, shapes: [{sphere: {radius: 0.1}}]}\n"
    "- {<<: *ball, name: bob}\n"
    "potentials: [{expression: x}]\n"
    "mechanisms:\n"
    "- coordinates: [{name: x, value: 1, rate: 1}, {name: y, value: 0.5}, {name: z}]\n"
    "  bodies: [{body: bob, position: [x, y, z], turns: [{axis: [0, 0, 1], angle: x}]}]\n"
    "  constraints: [{expression: y + 9, one_sided: true}]\n";

static void try_alone(const char *text)
{
    tl_vocabulary known = {{(tl_parameter[]){{"k", 2}, {"zero", 0}}, 2}, WORDS("x", "z"), 2};
    tl_expression_error fault;
    double value;
    bool is_constant = tl_expression_evaluate(text, known.parameters, &value, &fault) == TL_OK;
    if (tl_expression_check(text, known.parameters, known.variables, known.variable_count, &fault) == TL_OK) {
        float heights[3 * 3];
        tl_sample_height(text, known.parameters, -1, -1, 1, 3, 3, heights, &fault);
        return;
    }
    REQUIRE(!is_constant && fault.offset + fault.length <= strlen(text));
    tl_error error = {0};
    tl_explain_expression(text, &fault, &known, "there are", &error);
    require_explained(&error);
}

static void try_expressions(const char *text, size_t size, tl_pool *pool)
{
    Tl__Scene *scene = from_yaml(&tl__scene__descriptor, scene_text, pool);
    Tl__Mechanism *mechanism = scene->mechanisms[0];
    char **uses[] = {&scene->potentials[0]->expression, &mechanism->potential, &mechanism->bodies[0]->position[0],
                     &mechanism->bodies[0]->turns[0]->angle, &mechanism->constraints[0]->expression};
    char *rest = tl_pool_copy_text(pool, text, size);
    for (size_t i = 0; rest && i < COUNT(uses); i++) {
        char *part = strsep(&rest, ";");
        try_alone(*uses[i] = tl_pool_keep(pool, part));
    }
    mechanism->constraints[0]->one_sided = !rest;
    tl_error error = {0};
    tl_room_options options = room_options();
    tl_room *room = tl_room_create(scene, &options, &error);
    if (room)
        exercise_room(room, 2, pool);
    else
        require_explained(&error);
    tl_room_destroy(room);
}

static void sow(tl_pool *pool)
{
    (void)pool;
    add_text_seeds(WORDS("-k / sqrt(x^2 + y^2 + z^2)", "1.5e3 * atan2(pi, -2) ^ .5", "min(x, z) * max(abs(x), 1)",
                         "exp(-t) * log(x); k * y^2; x + sin(y); tan(z) + cos(t); x^2 + y^2 - 1.25;",
                         "0; x^y; x * abs(y); atan2(y, x); y - x / 2"));
}

const fuzz_target target = {
    .try_bytes = try_expressions,
    .words = WORDS("sin(", "cos(", "tan(", "atan2(", "sqrt(", "exp(", "log(", "abs(", "min(", "max(", "pi", "zero",
                   "*x", "+y", "-z", "/t", "^2", "^-3", "^0.5", "^x", "1e308", "1e-320", "(x)"),
    .sow = sow,
};
