#include "lagrange/potential.h"

static bool parse(tl_graph *graph, const tl_potential_def *def, tl_term *value)
{
    static const char *const names[TL_POTENTIAL_INPUTS] = {"x", "y", "z", "t"};
    tl_term inputs[TL_POTENTIAL_INPUTS];
    for (uint32_t i = 0; i < TL_POTENTIAL_INPUTS; i++)
        inputs[i] = tl_term_input(graph, i);
    tl_scope scope = {def->parameters, names, inputs, TL_POTENTIAL_INPUTS};
    tl_expression_error error;
    if (def->expression)
        return tl_graph_parse(graph, def->expression, &scope, value, &error);
    scope.parameters = (tl_parameters){&(tl_parameter){"gm", def->gm}, 1};
    return isfinite(def->gm) && tl_point_within(def->position, TL_MAX_BOUND) &&
           tl_graph_parse(graph, "-gm / sqrt(x * x + y * y + z * z)", &scope, value, &error);
}

static bool needs_time(tl_graph *graph, tl_term value)
{
    tl_term time = tl_term_input(graph, 3);
    bool *needed = tl_graph_needed(graph, &value, 1);
    bool timed = needed[time];
    free(needed);
    return timed;
}

bool tl_potential_compile(const tl_potential_def *def, uint32_t output_count, tl_potential *potential)
{
    *potential = (tl_potential){
        .origin = def->expression ? (tl_point){0} : def->position, .on_charge = def->on_charge, .carrier = TL_NONE};
    tl_term *terms = potential->outputs;
    tl_graph graph;
    tl_graph_init(&graph);
    bool valid = parse(&graph, def, terms);
    for (uint32_t axis = 0; valid && axis < 3; axis++)
        tl_graph_partial(&graph, axis, terms, 1, &terms[1 + axis]);
    for (uint32_t axis = 0; valid && axis < 3 && output_count == TL_CURVATURE_OUTPUTS; axis++)
        tl_graph_partial(&graph, axis, &terms[1], 3, &terms[TL_SLOPE_OUTPUTS + 3 * axis]);
    valid = valid && !graph.overgrown;
    if (valid) {
        potential->timed = needs_time(&graph, terms[0]);
        potential->tape = tl_tape_compile(&graph, TL_POTENTIAL_INPUTS, TL_POTENTIAL_INPUTS, terms, output_count);
    }
    tl_graph_free(&graph);
    return valid;
}

tl_twin_mask tl_potential_run(const tl_potential *potential, tl_twin3 place, tl_twin time, tl_twin *registers)
{
    registers[0] = place.x;
    registers[1] = place.y;
    registers[2] = place.z;
    registers[3] = time;
    tl_tape_load_constants(&potential->tape, (double *)registers, 2);
    tl_tape_run(&potential->tape, 0, potential->tape.instructions.count, registers);
    tl_twin zero_if_finite = {0};
    for (uint32_t i = 0; i < TL_SLOPE_OUTPUTS; i++)
        zero_if_finite += 0 * registers[potential->outputs[i]];
    return zero_if_finite == 0;
}
