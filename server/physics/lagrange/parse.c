/* Recursive descent, from text to terms. */
#define _GNU_SOURCE
#include <locale.h>
#include <math.h>
#include <string.h>

#include "lagrange/graph.h"

typedef struct parser {
    tl_graph *graph;
    const tl_scope *scope;
    const char *text, *at;
    uint32_t depth;
    tl_expression_error *error; /* Its reason is NULL until the first failure. */
} parser;

typedef struct function {
    const char *name;
    tl_operation operation;
} function;

/* tan is the quotient of a sine and a cosine. */
static const function functions[] = {
    {"sin", TL_OP_SIN}, {"cos", TL_OP_COS}, {"tan", TL_OP_DIVIDE}, {"atan2", TL_OP_ATAN2}, {"sqrt", TL_OP_SQRT},
    {"exp", TL_OP_EXP}, {"log", TL_OP_LOG}, {"abs", TL_OP_ABS},    {"min", TL_OP_MIN},     {"max", TL_OP_MAX},
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (unsigned char)c >= 0x80;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]) || (length > 0 && is_digit(text[length])))
        length++;
    return length;
}

static bool spells(const char *word, size_t length, const char *name)
{
    return strncmp(word, name, length) == 0 && name[length] == '\0';
}

static const function *find_function(const char *word, size_t length)
{
    for (const function *known = functions; known < functions + sizeof functions / sizeof *functions; known++)
        if (spells(word, length, known->name))
            return known;
    return NULL;
}

bool tl_is_expression_name(const char *text)
{
    size_t length = name_length(text);
    return length > 0 && text[length] == '\0' && !find_function(text, length) && !spells(text, length, "pi");
}

static tl_term fail(parser *in, const char *where, size_t length, const char *reason)
{
    if (!in->error->reason)
        *in->error = (tl_expression_error){(uint32_t)(where - in->text), (uint32_t)length, false, reason};
    in->at = "";
    return TL_TERM_ZERO;
}

static tl_term fail_unknown(parser *in, const char *word, size_t length, const char *reason)
{
    fail(in, word, length, reason);
    in->error->unknown_name = true;
    return TL_TERM_ZERO;
}

static char peek(parser *in)
{
    in->at += strspn(in->at, " \t\r\n");
    return *in->at;
}

static bool accept(parser *in, char symbol)
{
    bool found = peek(in) == symbol;
    in->at += found;
    return found;
}

static void expect(parser *in, char symbol, const char *reason)
{
    if (!accept(in, symbol) && !in->error->reason)
        fail(in, in->at, 0, reason);
}

static tl_term parse_sum(parser *in);

static tl_term parse_number(parser *in)
{
    const char *start = in->at;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    char *end = NULL;
    double value = strtod_l(start, &end, plain);
    freelocale(plain);
    if (end == start || memchr(start, 'x', (size_t)(end - start)) || memchr(start, 'X', (size_t)(end - start)))
        return fail(in, start, 1, "not a decimal number");
    if (isinf(value))
        return fail(in, start, (size_t)(end - start), "the number is too large");
    in->at = end;
    return tl_term_constant(in->graph, value);
}

static tl_term parse_call(parser *in, const function *called)
{
    tl_term a = parse_sum(in);
    tl_term b = TL_TERM_ZERO;
    bool is_tan = called->operation == TL_OP_DIVIDE;
    if (called->operation >= TL_OP_ADD && !is_tan) {
        expect(in, ',', "expected a comma, as this function takes two values");
        b = parse_sum(in);
    }
    expect(in, ')',
           peek(in) == ',' ? "the function takes no more values" : "expected an operator or a closing bracket");
    if (is_tan) {
        b = tl_term_apply(in->graph, TL_OP_COS, a);
        a = tl_term_apply(in->graph, TL_OP_SIN, a);
    }
    return tl_term_of(in->graph, called->operation, a, b);
}

static tl_term parse_name(parser *in)
{
    const char *word = in->at;
    size_t length = name_length(word);
    in->at += length;
    const function *called = find_function(word, length);
    if (called)
        return accept(in, '(') ? parse_call(in, called) : fail(in, word, length, "a function needs brackets");
    if (spells(word, length, "pi"))
        return tl_term_constant(in->graph, M_PI);
    const tl_scope *scope = in->scope;
    for (uint32_t i = 0; i < scope->count; i++)
        if (spells(word, length, scope->names[i]))
            return scope->terms[i];
    for (uint32_t i = 0; i < scope->parameters.count; i++)
        if (spells(word, length, scope->parameters.items[i].name))
            return tl_term_constant(in->graph, scope->parameters.items[i].value);
    return fail_unknown(in, word, length, peek(in) == '(' ? "unknown function" : "unknown name");
}

static tl_term parse_operand(parser *in)
{
    char first = peek(in);
    if (is_digit(first) || first == '.')
        return parse_number(in);
    if (is_letter(first))
        return parse_name(in);
    if (!accept(in, '('))
        return in->error->reason ? TL_TERM_ZERO
                                 : fail(in, in->at, first != '\0', "expected a number, a name or a bracket");
    tl_term inner = parse_sum(in);
    expect(in, ')', "expected an operator or a closing bracket");
    return inner;
}

static tl_term parse_signed(parser *in)
{
    if (in->error->reason)
        return TL_TERM_ZERO;
    if (in->depth > TL_MAX_EXPRESSION_DEPTH)
        return fail(in, in->at, 0, "nested more than 100 deep");
    in->depth++;
    tl_term term = TL_TERM_ZERO;
    if (accept(in, '-')) {
        term = tl_term_apply(in->graph, TL_OP_NEGATE, parse_signed(in));
    } else if (accept(in, '+')) {
        term = parse_signed(in);
    } else {
        term = parse_operand(in);
        if (accept(in, '^'))
            term = tl_term_of(in->graph, TL_OP_POWER, term, parse_signed(in));
    }
    in->depth--;
    return term;
}

static tl_term parse_product(parser *in)
{
    tl_term product = parse_signed(in);
    while (peek(in) == '*' || peek(in) == '/') {
        if (strncmp(in->at, "**", 2) == 0)
            return fail(in, in->at, 2, "a power is written with ^");
        tl_operation operation = *in->at++ == '*' ? TL_OP_MULTIPLY : TL_OP_DIVIDE;
        product = tl_term_of(in->graph, operation, product, parse_signed(in));
    }
    return product;
}

static tl_term parse_sum(parser *in)
{
    tl_term sum = parse_product(in);
    while (peek(in) == '+' || peek(in) == '-') {
        tl_operation operation = *in->at++ == '+' ? TL_OP_ADD : TL_OP_SUBTRACT;
        sum = tl_term_of(in->graph, operation, sum, parse_product(in));
    }
    return sum;
}

bool tl_graph_parse(tl_graph *graph, const char *text, const tl_scope *scope, tl_term *term, tl_expression_error *error)
{
    *error = (tl_expression_error){0};
    parser in = {graph, scope, text ? text : "", text ? text : "", 0, error};
    if (strnlen(in.text, TL_MAX_EXPRESSION_BYTES + 1) > TL_MAX_EXPRESSION_BYTES)
        fail(&in, in.text + TL_MAX_EXPRESSION_BYTES, 0, "longer than 16,384 bytes");
    *term = parse_sum(&in);
    if (peek(&in) != '\0')
        fail(&in, in.at, 1, *in.at == ')' ? "this bracket was not opened" : "expected an operator, such as *");
    return !error->reason;
}

static tl_status parse_alone(const char *text, tl_scope scope, double *value, tl_expression_error *error)
{
    tl_graph graph;
    tl_graph_init(&graph);
    tl_term *inputs = tl_allocate_aligned(scope.count * sizeof *inputs);
    for (uint32_t i = 0; i < scope.count; i++)
        inputs[i] = tl_term_input(&graph, i);
    scope.terms = inputs;
    tl_term term = TL_TERM_ZERO;
    bool parsed = tl_graph_parse(&graph, text, &scope, &term, error);
    if (parsed)
        *value = graph.nodes.items[term].value;
    free(inputs);
    tl_graph_free(&graph);
    return parsed ? TL_OK : TL_INVALID;
}

tl_status tl_expression_check(const char *text, tl_parameters parameters, const char *const *variables,
                              uint32_t variable_count, tl_expression_error *error)
{
    double unused = 0;
    return parse_alone(text, (tl_scope){parameters, variables, NULL, variable_count}, &unused, error);
}

tl_status tl_expression_evaluate(const char *text, tl_parameters parameters, double *value, tl_expression_error *error)
{
    return parse_alone(text, (tl_scope){.parameters = parameters}, value, error);
}
