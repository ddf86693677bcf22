#include "lagrange/graph.h"

#include <math.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lagrange/tape.h"

/* Whole powers up to this are products, which are faster than pow and have a derivative at every base. */
enum { MOST_PRODUCT_POWER = 64 };

static bool is_same(const tl_graph_node *a, const tl_graph_node *b)
{
    uint64_t bits[2];
    memcpy(&bits[0], &a->value, sizeof *bits);
    memcpy(&bits[1], &b->value, sizeof *bits);
    return bits[0] == bits[1] && a->a == b->a && a->b == b->b && a->operation == b->operation && a->detail == b->detail;
}

static uint32_t *slot_for(const tl_graph *graph, const tl_graph_node *node)
{
    uint32_t mask = graph->table.count - 1;
    uint32_t at = (uint32_t)XXH3_64bits(node, sizeof *node) & mask;
    while (graph->table.items[at] != TL_NONE && !is_same(&graph->nodes.items[graph->table.items[at]], node))
        at = (at + 1) & mask;
    return &graph->table.items[at];
}

static void resize_table(tl_graph *graph, uint32_t size)
{
    tl_array_resize(&graph->table, size);
    memset(graph->table.items, 0xff, size * sizeof *graph->table.items);
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        *slot_for(graph, &graph->nodes.items[i]) = i;
}

static tl_term intern(tl_graph *graph, tl_graph_node node)
{
    if (2 * graph->nodes.count >= graph->table.count)
        resize_table(graph, 2 * graph->table.count);
    uint32_t *slot = slot_for(graph, &node);
    if (*slot != TL_NONE)
        return *slot;
    graph->overgrown |= graph->nodes.count == TL_MAX_TERMS;
    if (graph->overgrown)
        return TL_TERM_ZERO;
    *tl_array_add(&graph->nodes) = node;
    return *slot = graph->nodes.count - 1;
}

void tl_graph_init(tl_graph *graph)
{
    *graph = (tl_graph){0};
    resize_table(graph, 64);
    tl_term_constant(graph, 0);
    tl_term_constant(graph, 1);
}

void tl_graph_free(tl_graph *graph)
{
    tl_array_free(&graph->nodes);
    tl_array_free(&graph->table);
}

tl_term tl_term_constant(tl_graph *graph, double value)
{
    /* CPUs differ in the NaN that they make. */
    return intern(graph, (tl_graph_node){.value = isnan(value) ? NAN : value + 0.0, .operation = TL_OP_CONSTANT});
}

tl_term tl_term_input(tl_graph *graph, uint32_t number)
{
    return intern(graph, (tl_graph_node){.operation = TL_OP_INPUT, .detail = number});
}

tl_term tl_term_surface(tl_graph *graph, uint32_t detail, tl_term a, tl_term b)
{
    return intern(graph, (tl_graph_node){.a = a, .b = b, .operation = TL_OP_SURFACE, .detail = detail});
}

static bool is_constant(const tl_graph *graph, tl_term term)
{
    return graph->nodes.items[term].operation == TL_OP_CONSTANT;
}

static tl_term whole_power(tl_graph *graph, tl_term base, uint32_t exponent)
{
    if (exponent == 0)
        return TL_TERM_ONE;
    tl_term root = whole_power(graph, base, exponent / 2);
    return tl_term_multiply(graph, tl_term_multiply(graph, root, root), exponent % 2 ? base : TL_TERM_ONE);
}

static tl_term simpler_power(tl_graph *graph, tl_term base, tl_term exponent)
{
    double value = graph->nodes.items[exponent].value;
    if (!is_constant(graph, exponent) || !(fabs(value) <= MOST_PRODUCT_POWER))
        return TL_NONE;
    if (value == 0.5)
        return tl_term_apply(graph, TL_OP_SQRT, base);
    if (value != (int32_t)value)
        return TL_NONE;
    tl_term product = whole_power(graph, base, (uint32_t)fabs(value));
    return value < 0 ? tl_term_divide(graph, TL_TERM_ONE, product) : product;
}

/* An equal term that is simpler, or TL_NONE. The operands of a sum or product are in rising order. */
static tl_term simpler(tl_graph *graph, tl_operation operation, tl_term a, tl_term b)
{
    switch (operation) {
    case TL_OP_NEGATE:
        return graph->nodes.items[a].operation == TL_OP_NEGATE ? graph->nodes.items[a].a : TL_NONE;
    case TL_OP_ADD:
        return a == TL_TERM_ZERO ? b : TL_NONE;
    case TL_OP_SUBTRACT:
        if (a == TL_TERM_ZERO)
            return tl_term_apply(graph, TL_OP_NEGATE, b);
        return b == TL_TERM_ZERO ? a : TL_NONE;
    case TL_OP_MULTIPLY:
        if (a == TL_TERM_ONE)
            return b;
        return a == TL_TERM_ZERO ? a : TL_NONE;
    case TL_OP_DIVIDE:
        return a == TL_TERM_ZERO || b == TL_TERM_ONE ? a : TL_NONE;
    case TL_OP_WHEN:
        return b == TL_TERM_ZERO ? b : TL_NONE;
    case TL_OP_POWER:
        return simpler_power(graph, a, b);
    default:
        return TL_NONE;
    }
}

tl_term tl_term_of(tl_graph *graph, tl_operation operation, tl_term a, tl_term b)
{
    if ((operation == TL_OP_ADD || operation == TL_OP_MULTIPLY) && a > b)
        return tl_term_of(graph, operation, b, a);
    if (is_constant(graph, a) && is_constant(graph, b))
        return tl_term_constant(graph, tl_operate(operation, graph->nodes.items[a].value, graph->nodes.items[b].value));
    tl_term term = simpler(graph, operation, a, b);
    return term != TL_NONE ? term : intern(graph, (tl_graph_node){.a = a, .b = b, .operation = operation});
}

bool *tl_graph_needed(const tl_graph *graph, const tl_term *terms, size_t count)
{
    bool *needed = tl_allocate_aligned(graph->nodes.count * sizeof *needed);
    for (size_t i = 0; i < count; i++)
        needed[terms[i]] = true;
    for (tl_term term = graph->nodes.count; term-- > 0;)
        if (needed[term])
            needed[graph->nodes.items[term].a] = needed[graph->nodes.items[term].b] = true;
    return needed;
}
