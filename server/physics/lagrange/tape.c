#define XXH_INLINE_ALL
#include <xxhash.h>

#define TL_DOUBLES 2
#include "lagrange/tape_run.h"

typedef struct compiler {
    const tl_graph *graph;
    tl_tape tape;
    bool *needed, *late;
    uint32_t *registers; /* By node. */
    uint32_t *sines;     /* By node: the register of its sine, or 0. */
} compiler;

static void place_inputs_and_constants(compiler *work, uint32_t first_late_input)
{
    for (tl_term term = 0; term < work->graph->nodes.count; term++) {
        const tl_graph_node *node = &work->graph->nodes.items[term];
        work->late[term] = work->late[node->a] || work->late[node->b];
        if (node->operation == TL_OP_INPUT) {
            work->registers[term] = node->detail;
            work->late[term] = node->detail >= first_late_input;
        } else if (node->operation == TL_OP_CONSTANT && work->needed[term]) {
            work->registers[term] = work->tape.register_count++;
            *tl_array_add(&work->tape.constants) = node->value;
        }
    }
}

static uint32_t emit(compiler *work, const tl_graph_node *node, tl_operation operation)
{
    uint32_t result = work->tape.register_count;
    work->tape.register_count += operation == TL_OP_SIN ? 2 : 1;
    *tl_array_add(&work->tape.instructions) = (tl_instruction){
        result, work->registers[node->a], work->registers[node->b], (uint16_t)operation, (uint16_t)node->detail};
    return result;
}

static void emit_part(compiler *work, bool late)
{
    for (tl_term term = 0; term < work->graph->nodes.count; term++) {
        const tl_graph_node *node = &work->graph->nodes.items[term];
        if (!work->needed[term] || work->late[term] != late || node->operation <= TL_OP_INPUT)
            continue;
        if (node->operation != TL_OP_SIN && node->operation != TL_OP_COS) {
            work->registers[term] = emit(work, node, node->operation);
            continue;
        }
        if (work->sines[node->a] == 0)
            work->sines[node->a] = emit(work, node, TL_OP_SIN);
        work->registers[term] = work->sines[node->a] + (node->operation == TL_OP_COS);
    }
}

tl_tape tl_tape_compile(const tl_graph *graph, uint32_t input_count, uint32_t first_late_input, tl_term *terms,
                        size_t count)
{
    size_t size = graph->nodes.count;
    compiler work = {.graph = graph,
                     .tape = {.input_count = input_count, .register_count = input_count},
                     .needed = tl_graph_needed(graph, terms, count),
                     .late = tl_allocate_aligned(size * sizeof(bool)),
                     .registers = tl_allocate_aligned(size * sizeof(uint32_t)),
                     .sines = tl_allocate_aligned(size * sizeof(uint32_t))};
    place_inputs_and_constants(&work, first_late_input);
    emit_part(&work, false);
    work.tape.first_late = work.tape.instructions.count;
    emit_part(&work, true);
    for (size_t i = 0; i < count; i++)
        terms[i] = work.registers[terms[i]];
    free(work.needed);
    free(work.late);
    free(work.registers);
    free(work.sines);
    return work.tape;
}

void tl_tape_free(tl_tape *tape)
{
    tl_array_free(&tape->instructions);
    tl_array_free(&tape->constants);
}

void tl_tape_load_constants(const tl_tape *tape, double *registers, uint32_t width)
{
    double *out = registers + (size_t)tape->input_count * width;
    tl_array_each (constant, &tape->constants)
        for (uint32_t i = 0; i < width; i++)
            *out++ = *constant;
}

void tl_tape_run(const tl_tape *tape, uint32_t first, uint32_t end, tl_twin *registers)
{
    for (uint32_t i = first; i < end; i++)
        tl_execute(tape, &tape->instructions.items[i], registers, 1);
}

double tl_operate(tl_operation operation, double a, double b)
{
    tl_twin registers[4] = {{a, a}, {b, b}};
    tl_instruction step = {2, 0, 1, operation == TL_OP_COS ? TL_OP_SIN : operation, 0};
    if (step.operation == TL_OP_SURFACE)
        return NAN;
    tl_execute(&(tl_tape){0}, &step, registers, 1);
    return registers[operation == TL_OP_COS ? 3 : 2][0];
}

uint64_t tl_tape_hash(const tl_tape *tape, uint64_t seed)
{
    seed = XXH3_64bits_withSeed(tape->constants.items, tape->constants.count * sizeof(double), seed);
    return XXH3_64bits_withSeed(tape->instructions.items, tape->instructions.count * sizeof(tl_instruction), seed);
}
