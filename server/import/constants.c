#include "constants.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/expression.h"
#include "model/model.h"
#include "proto/text.h"

enum { LONGEST_QUOTE = 120, LONGEST_WORD = 64 };

typedef struct constants {
    tl_parameter known[TL_MAX_PARAMETERS];
    uint32_t count;
    tl_overrides overrides;
} constants;

static bool evaluate(void *context, const char *text, double *value, tl_error *error)
{
    const constants *scope = context;
    tl_vocabulary known = {.parameters = {scope->known, scope->count}};
    tl_expression_error fault;
    if (tl_expression_evaluate(text, known.parameters, value, &fault) != TL_OK)
        return tl_explain_expression(text, &fault, &known,
                                     "expected a number, or one of the names defined so far:", error);
    return isfinite(*value) || tl_fail(error, "\"%.*s\" does not come out as a finite number", LONGEST_QUOTE, text);
}

static bool overrides_name(const tl_override *override, const char *name)
{
    return strncmp(override->name, name, override->name_length) == 0 && name[override->name_length] == '\0';
}

static bool define(void *context, const char *name, double *value, tl_error *error)
{
    constants *scope = context;
    if (!tl_is_expression_name(name))
        return tl_fail(error, "a name has letters, digits and _, starts with no digit, and is not pi or a function");
    if (scope->count == TL_MAX_PARAMETERS)
        return tl_fail(error, "a scene may have at most %d parameters", TL_MAX_PARAMETERS);
    for (size_t i = 0; i < scope->overrides.count; i++) {
        const tl_override *override = &scope->overrides.items[i];
        tl_error cause;
        if (overrides_name(override, name) && !evaluate(scope, override->value, value, &cause))
            return tl_fail(error, "cannot be set to \"%.40s\": %s", override->value, cause.message);
    }
    scope->known[scope->count++] = (tl_parameter){name, *value};
    return true;
}

static bool check_override(const constants *scope, const tl_override *override, tl_error *error)
{
    for (uint32_t i = 0; i < scope->count; i++)
        if (overrides_name(override, scope->known[i].name))
            return true;
    char name[LONGEST_WORD];
    (void)snprintf(name, sizeof name, "%.*s", (int) override->name_length, override->name);
    tl_suggestion suggestion = {.word = name};
    for (uint32_t i = 0; i < scope->count; i++)
        tl_suggestion_offer(&suggestion, scope->known[i].name);
    tl_fail(error, "there is no \"%s\" to set; the scene has %s%s", name, scope->count ? suggestion.list : "none",
            suggestion.cut_short ? ", ..." : "");
    return tl_fail_within(error, "parameters");
}

Tl__Scene *tl_calculate_scene(const tl_document *document, tl_overrides overrides, tl_pool *pool, tl_error *error)
{
    constants scope = {.overrides = overrides};
    tl_calculator calculator = {&scope, evaluate, define};
    Tl__Scene *scene = (Tl__Scene *)tl_document_calculate(document, &tl__scene__descriptor, &calculator, pool, error);
    for (size_t i = 0; scene && i < overrides.count; i++)
        if (!check_override(&scope, &overrides.items[i], error))
            return NULL;
    return scene;
}

Tl__Timeline *tl_calculate_timeline(const tl_document *document, const Tl__Scene *scene, tl_pool *pool, tl_error *error)
{
    constants scope = {0};
    for (; scope.count < scene->n_parameters; scope.count++)
        scope.known[scope.count] =
            (tl_parameter){scene->parameters[scope.count]->name, scene->parameters[scope.count]->value};
    tl_calculator calculator = {&scope, evaluate, define};
    return (Tl__Timeline *)tl_document_calculate(document, &tl__timeline__descriptor, &calculator, pool, error);
}
