/* Expressions as a graph in which equal terms are one node. Building folds constants and drops zeros and ones, and a
 * derivative is just more nodes, so derivatives of any order are exact and share their terms. */
#ifndef TL_LAGRANGE_GRAPH_H
#define TL_LAGRANGE_GRAPH_H

#include <thrustline/physics.h>

#include "math/array.h"

typedef enum tl_operation {
    TL_OP_CONSTANT,
    TL_OP_INPUT,
    TL_OP_NEGATE,
    TL_OP_ABS,
    TL_OP_SQRT,
    TL_OP_SIN,
    TL_OP_COS,
    TL_OP_EXP,
    TL_OP_LOG,
    TL_OP_ADD, /* From here on, they have two operands. */
    TL_OP_SUBTRACT,
    TL_OP_MULTIPLY,
    TL_OP_DIVIDE,
    TL_OP_POWER,
    TL_OP_ATAN2,
    TL_OP_MIN,
    TL_OP_MAX,
    TL_OP_LESS,    /* 1 or 0. */
    TL_OP_WHEN,    /* b where a is not 0, else 0, even if b is not finite there. */
    TL_OP_SURFACE, /* The tape's surface at (a, b). */
} tl_operation;

/* A node's index. Operands come before what uses them. */
typedef uint32_t tl_term;

enum { TL_TERM_ZERO, TL_TERM_ONE };

typedef struct tl_graph_node {
    double value; /* Of a constant. */
    tl_term a, b;
    uint32_t operation;
    uint32_t detail; /* An input's number, or for a surface, 256 times the order of its derivative by a, plus by b. */
} tl_graph_node;

typedef struct tl_graph {
    TL_ARRAY(tl_graph_node) nodes;
    tl_indices table; /* An open hash table of the nodes. */
    bool overgrown;   /* Past TL_MAX_TERMS, so that its terms mean nothing. */
} tl_graph;

void tl_graph_init(tl_graph *graph);
void tl_graph_free(tl_graph *graph);

tl_term tl_term_constant(tl_graph *graph, double value);
tl_term tl_term_input(tl_graph *graph, uint32_t number);
tl_term tl_term_surface(tl_graph *graph, uint32_t detail, tl_term a, tl_term b);

/* For an operation of one operand, `b` is TL_TERM_ZERO. */
tl_term tl_term_of(tl_graph *graph, tl_operation operation, tl_term a, tl_term b);

static inline tl_term tl_term_add(tl_graph *graph, tl_term a, tl_term b)
{
    return tl_term_of(graph, TL_OP_ADD, a, b);
}

static inline tl_term tl_term_subtract(tl_graph *graph, tl_term a, tl_term b)
{
    return tl_term_of(graph, TL_OP_SUBTRACT, a, b);
}

static inline tl_term tl_term_multiply(tl_graph *graph, tl_term a, tl_term b)
{
    return tl_term_of(graph, TL_OP_MULTIPLY, a, b);
}

static inline tl_term tl_term_divide(tl_graph *graph, tl_term a, tl_term b)
{
    return tl_term_of(graph, TL_OP_DIVIDE, a, b);
}

static inline tl_term tl_term_apply(tl_graph *graph, tl_operation function, tl_term a)
{
    return tl_term_of(graph, function, a, TL_TERM_ZERO);
}

/* For each node, whether any of the terms needs it. Release it with free. */
bool *tl_graph_needed(const tl_graph *graph, const tl_term *terms, size_t count);

/* The terms' rates of change when input i changes at `rates[i]`, and inputs past `rate_count` stay. `derivatives` may
 * be `terms`. */
void tl_graph_derive(tl_graph *graph, const tl_term *rates, uint32_t rate_count, const tl_term *terms, size_t count,
                     tl_term *derivatives);

/* Their partial derivatives by one input. */
void tl_graph_partial(tl_graph *graph, uint32_t input, const tl_term *terms, size_t count, tl_term *derivatives);

/* What the names in an expression stand for. */
typedef struct tl_scope {
    tl_parameters parameters;
    const char *const *names;
    const tl_term *terms;
    uint32_t count;
} tl_scope;

bool tl_graph_parse(tl_graph *graph, const char *text, const tl_scope *scope, tl_term *term,
                    tl_expression_error *error);

#endif
