/* Forward-mode differentiation, from graph to graph. Each term is built in a statement of its own or from one that is
 * nested in it, as C leaves open the order of arguments, and the nodes' order must not depend on the compiler. */
#include "lagrange/graph.h"

/* A node, and the rates of its operands. */
typedef struct local {
    tl_term self, a, b;
    tl_term rate_a, rate_b;
} local;

/* by_a * rate_a + by_b * rate_b */
static tl_term chain(tl_graph *graph, local at, tl_term by_a, tl_term by_b)
{
    tl_term first = tl_term_multiply(graph, by_a, at.rate_a);
    return tl_term_add(graph, first, tl_term_multiply(graph, by_b, at.rate_b));
}

static tl_term choose(tl_graph *graph, tl_term condition, tl_term yes, tl_term no)
{
    tl_term first = tl_term_of(graph, TL_OP_WHEN, condition, yes);
    return tl_term_add(graph, first,
                       tl_term_of(graph, TL_OP_WHEN, tl_term_subtract(graph, TL_TERM_ONE, condition), no));
}

static tl_term of_abs(tl_graph *graph, local at)
{
    tl_term positive = tl_term_of(graph, TL_OP_LESS, TL_TERM_ZERO, at.a);
    tl_term sign = tl_term_subtract(graph, positive, tl_term_of(graph, TL_OP_LESS, at.a, TL_TERM_ZERO));
    return tl_term_multiply(graph, sign, at.rate_a);
}

static tl_term of_power(tl_graph *graph, local at)
{
    tl_term lowered = tl_term_of(graph, TL_OP_POWER, at.a, tl_term_subtract(graph, at.b, TL_TERM_ONE));
    tl_term by_a = tl_term_multiply(graph, at.b, lowered);
    return chain(graph, at, by_a, tl_term_multiply(graph, at.self, tl_term_apply(graph, TL_OP_LOG, at.a)));
}

static tl_term of_atan2(tl_graph *graph, local at)
{
    tl_term turning = chain(graph, at, at.b, tl_term_apply(graph, TL_OP_NEGATE, at.a));
    tl_term square = tl_term_multiply(graph, at.a, at.a);
    return tl_term_divide(graph, turning, tl_term_add(graph, square, tl_term_multiply(graph, at.b, at.b)));
}

static tl_term of_surface(tl_graph *graph, local at, uint32_t detail)
{
    tl_term by_a = tl_term_surface(graph, detail + 256, at.a, at.b);
    return chain(graph, at, by_a, tl_term_surface(graph, detail + 1, at.a, at.b));
}

/* At zero, the root is given no slope, like the tip of a cone. */
static tl_term of_sqrt(tl_graph *graph, local at)
{
    tl_term rate = tl_term_divide(graph, at.rate_a, tl_term_add(graph, at.self, at.self));
    return tl_term_of(graph, TL_OP_WHEN, at.self, rate);
}

static tl_term rate_of(tl_graph *graph, tl_graph_node node, local at)
{
    switch ((tl_operation)node.operation) {
    case TL_OP_NEGATE:
    case TL_OP_ADD:
    case TL_OP_SUBTRACT:
        return tl_term_of(graph, node.operation, at.rate_a, at.rate_b);
    case TL_OP_ABS:
        return of_abs(graph, at);
    case TL_OP_SQRT:
        return of_sqrt(graph, at);
    case TL_OP_SIN:
        return tl_term_multiply(graph, tl_term_apply(graph, TL_OP_COS, at.a), at.rate_a);
    case TL_OP_COS:
        return tl_term_multiply(graph, tl_term_apply(graph, TL_OP_NEGATE, tl_term_apply(graph, TL_OP_SIN, at.a)),
                                at.rate_a);
    case TL_OP_EXP:
        return tl_term_multiply(graph, at.self, at.rate_a);
    case TL_OP_LOG:
        return tl_term_divide(graph, at.rate_a, at.a);
    case TL_OP_MULTIPLY:
        return chain(graph, at, at.b, at.a);
    case TL_OP_DIVIDE:
        return tl_term_divide(graph, tl_term_subtract(graph, at.rate_a, tl_term_multiply(graph, at.self, at.rate_b)),
                              at.b);
    case TL_OP_POWER:
        return of_power(graph, at);
    case TL_OP_ATAN2:
        return of_atan2(graph, at);
    case TL_OP_MIN:
        return choose(graph, tl_term_of(graph, TL_OP_LESS, at.a, at.b), at.rate_a, at.rate_b);
    case TL_OP_MAX:
        return choose(graph, tl_term_of(graph, TL_OP_LESS, at.b, at.a), at.rate_a, at.rate_b);
    case TL_OP_WHEN:
        return tl_term_of(graph, TL_OP_WHEN, at.a, at.rate_b);
    case TL_OP_SURFACE:
        return of_surface(graph, at, node.detail);
    default:
        return TL_TERM_ZERO;
    }
}

void tl_graph_derive(tl_graph *graph, const tl_term *rates, uint32_t rate_count, const tl_term *terms, size_t count,
                     tl_term *derivatives)
{
    uint32_t size = graph->nodes.count;
    bool *needed = tl_graph_needed(graph, terms, count);
    tl_term *all = tl_allocate_aligned(size * sizeof *all);
    for (tl_term term = 0; term < size; term++) {
        tl_graph_node node = graph->nodes.items[term];
        if (node.operation == TL_OP_INPUT && node.detail < rate_count)
            all[term] = rates[node.detail];
        else if (needed[term] && (all[node.a] != TL_TERM_ZERO || all[node.b] != TL_TERM_ZERO))
            all[term] = rate_of(graph, node, (local){term, node.a, node.b, all[node.a], all[node.b]});
    }
    for (size_t i = 0; i < count; i++)
        derivatives[i] = all[terms[i]];
    free(all);
    free(needed);
}

void tl_graph_partial(tl_graph *graph, uint32_t input, const tl_term *terms, size_t count, tl_term *derivatives)
{
    tl_term *rates = tl_allocate_aligned((input + 1) * sizeof *rates);
    rates[input] = TL_TERM_ONE;
    tl_graph_derive(graph, rates, input + 1, terms, count, derivatives);
    free(rates);
}
