/* A graph's terms as a flat list of instructions, each with a register of its own. The registers are the caller's, so
 * any number of threads may run one tape. The inputs come first among them, and then the constants. */
#ifndef TL_LAGRANGE_TAPE_H
#define TL_LAGRANGE_TAPE_H

#include "lagrange/graph.h"

/* Two doubles, which every CPU has: a register of a narrow run. */
typedef double tl_twin __attribute__((vector_size(16), may_alias));

/* The doubles in a register of a wide run, which is the kernels' `run_tape`. */
#define TL_TAPE_WIDTH 32

typedef struct tl_instruction {
    uint32_t result, a, b; /* Registers. A sine puts its cosine in the next. */
    uint16_t operation, detail;
} tl_instruction;

/* A function of two variables that the graph cannot spell. `at` gives a derivative of the given orders. */
typedef struct tl_surface {
    double (*at)(const void *context, uint32_t order_a, uint32_t order_b, double a, double b);
    const void *context;
} tl_surface;

typedef struct tl_tape {
    TL_ARRAY(tl_instruction) instructions;
    TL_ARRAY(double) constants;
    uint32_t input_count, register_count;
    uint32_t first_late; /* The instructions before this need none of the late inputs. */
    tl_surface surface;
} tl_tape;

/* Replaces each of `terms` with the register that will hold it. Inputs from `first_late_input` on may be set after the
 * first part of a run. */
tl_tape tl_tape_compile(const tl_graph *graph, uint32_t input_count, uint32_t first_late_input, tl_term *terms,
                        size_t count);
void tl_tape_free(tl_tape *tape);

/* Puts the constants into registers of `width` doubles. Runs leave them there. */
void tl_tape_load_constants(const tl_tape *tape, double *registers, uint32_t width);

/* Runs the instructions from `first` up to `end`. It gives the same bits as a wide run. */
void tl_tape_run(const tl_tape *tape, uint32_t first, uint32_t end, tl_twin *registers);

/* One operation, as a tape does it. There is no surface here, so that gives NaN. */
double tl_operate(tl_operation operation, double a, double b);

uint64_t tl_tape_hash(const tl_tape *tape, uint64_t seed);

#endif
