/* A scene's parameters, and the checks on its expressions. */
#include "model/expression.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#include "check.h"
#include "internal.h"
#include "proto/text.h"

/* Of a long expression, a message quotes this many bytes on each side of the fault. */
enum { QUOTED_BYTES = 60 };

bool tl_check_variable_name(const char *name, tl_error *error)
{
    if (!name) {
        tl_check_given("name", false, error);
        return false;
    }
    if (!tl_check_name(name, error))
        return false;
    if (strcmp(name, "t") == 0)
        return tl_fail_at(error, "name", "\"t\" is the time; choose another name");
    return tl_is_expression_name(name) ||
           tl_fail_at(error, "name",
                      "an expression cannot use \"%s\" as a name; it must be letters, digits and _, start with no "
                      "digit, and be neither pi nor a function",
                      name);
}

bool tl_is_parameter(tl_parameters parameters, const char *name)
{
    for (uint32_t i = 0; i < parameters.count; i++)
        if (strcmp(parameters.items[i].name, name) == 0)
            return true;
    return false;
}

static bool check_parameter(const Tl__Parameter *parameter, tl_parameters before, tl_error *error)
{
    if (!tl_check_variable_name(parameter->name, error))
        return false;
    if (tl_is_parameter(before, parameter->name))
        return tl_fail_at(error, "name", "\"%s\" is repeated", parameter->name);
    return tl_check_given("value", parameter->has_value, error) &&
           tl_check_range("value", parameter->value, -DBL_MAX, DBL_MAX, error);
}

bool tl_read_parameters(tl_model *model, tl_error *error)
{
    const Tl__Scene *scene = model->scene;
    tl_assets *assets = model->assets;
    if (scene->n_parameters > TL_MAX_PARAMETERS)
        return tl_fail_at(error, "parameters", "there are %zu; the most is %d", scene->n_parameters, TL_MAX_PARAMETERS);
    tl_parameter *items = tl_pool_allocate(&assets->pool, scene->n_parameters, sizeof *items);
    for (uint32_t i = 0; i < scene->n_parameters; i++) {
        if (!check_parameter(scene->parameters[i], (tl_parameters){items, i}, error))
            return tl_fail_within(error, "parameters[%u]", i);
        items[i] = (tl_parameter){scene->parameters[i]->name, scene->parameters[i]->value};
    }
    assets->parameters = (tl_parameters){items, (uint32_t)scene->n_parameters};
    return true;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static size_t column_of(const char *text, size_t offset)
{
    size_t column = 1;
    for (size_t i = 0; i < offset; i++)
        column += !continues_character(text[i]);
    return column;
}

static void explain_unknown(const char *word, size_t length, const tl_vocabulary *known, const char *lead,
                            tl_error *cause)
{
    static const char *const functions[] = {"sin", "cos", "tan", "atan2", "sqrt", "exp", "log", "abs", "min", "max"};
    char name[QUOTED_BYTES + 1];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, word);
    tl_suggestion suggestion = {.word = name};
    if (word[length + strspn(word + length, " \t")] == '(') {
        for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
            tl_suggestion_offer(&suggestion, functions[i]);
        tl_fail(cause, "unknown function \"%s\"%s", name, tl_suggestion_hint(&suggestion, "there are"));
        return;
    }
    for (uint32_t i = 0; i < known->variable_count; i++)
        tl_suggestion_offer(&suggestion, known->variables[i]);
    for (uint32_t i = 0; i < known->parameters.count; i++)
        tl_suggestion_offer(&suggestion, known->parameters.items[i].name);
    tl_suggestion_offer(&suggestion, "pi");
    tl_fail(cause, "unknown name \"%s\"%s", name, tl_suggestion_hint(&suggestion, lead));
}

bool tl_explain_expression(const char *text, const tl_expression_error *fault, const tl_vocabulary *known,
                           const char *lead, tl_error *error)
{
    /* YAML cuts [min(1, 2)] in two, and leaves us the first half. */
    bool is_cut = text[fault->offset] == '\0' && strstr(fault->reason, "comma");
    tl_error cause;
    if (fault->unknown_name)
        explain_unknown(text + fault->offset, fault->length, known, lead, &cause);
    else
        tl_fail(&cause, "%s%s", fault->reason, is_cut ? "; inside [ ] or { }, put the expression in quotes" : "");
    size_t length = strlen(text);
    size_t start = fault->offset > QUOTED_BYTES ? fault->offset - QUOTED_BYTES : 0;
    size_t end = length - fault->offset > QUOTED_BYTES ? fault->offset + QUOTED_BYTES : length;
    while (start > 0 && continues_character(text[start]))
        start--;
    while (end > start && continues_character(text[end]))
        end--;
    return tl_fail(error, "in \"%s%.*s%s\", column %zu: %s", start > 0 ? "..." : "", (int)(end - start), text + start,
                   end < length ? "..." : "", column_of(text, fault->offset), cause.message);
}

bool tl_check_expression(const char *key, const char *text, const tl_vocabulary *known, tl_error *error)
{
    if (!text)
        return tl_check_given(key, false, error);
    tl_expression_error fault;
    if (tl_expression_check(text, known->parameters, known->variables, known->variable_count, &fault) == TL_OK)
        return true;
    tl_explain_expression(text, &fault, known, "there are", error);
    return tl_fail_within(error, "%s", key);
}
