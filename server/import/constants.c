#include "constants.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <thrustline/physics/expressions.h>

#include "proto/text.h"

enum { MAX_PARAMETERS = 1024, LONGEST_QUOTE = 120, LONGEST_WORD = 64 };

typedef struct constants {
    tl_parameter known[MAX_PARAMETERS];
    uint32_t count;
    tl_overrides overrides;
} constants;

static size_t column_at(const char *text, size_t offset)
{
    size_t column = 1;
    uint32_t character;
    for (const char *at = text; at < text + offset; column++)
        tl_text_next(&at, &character);
    return column;
}

static const char *offer_names(const constants *scope, tl_suggestion *suggestion, const char *lead)
{
    for (uint32_t i = 0; i < scope->count; i++)
        tl_suggestion_offer(suggestion, scope->known[i].name);
    return tl_suggestion_hint(suggestion, lead);
}

static bool explain(const constants *scope, const char *text, const tl_expression_error *fault, tl_error *error)
{
    char place[LONGEST_QUOTE + 64];
    (void)snprintf(place, sizeof place, "in \"%.*s%s\", column %zu", LONGEST_QUOTE, text,
                   strlen(text) > LONGEST_QUOTE ? "..." : "", column_at(text, fault->offset));
    if (!fault->unknown_name) {
        /* YAML cuts [min(1, 2)] in two, and leaves us the first half. */
        bool is_cut = text[fault->offset] == '\0' && strstr(fault->reason, "comma");
        return tl_fail(error, "not a number; %s: %s%s", place, fault->reason,
                       is_cut ? "; inside [ ] or { }, put the expression in quotes" : "");
    }
    char word[LONGEST_WORD];
    (void)snprintf(word, sizeof word, "%.*s", (int)fault->length, text + fault->offset);
    tl_suggestion suggestion = {.word = word};
    const char *after = text + fault->offset + fault->length;
    if (after[strspn(after, " ")] == '(') {
        static const char *const functions[] = {"sin", "cos", "tan", "atan2", "sqrt",
                                                "exp", "log", "abs", "min",   "max"};
        for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
            tl_suggestion_offer(&suggestion, functions[i]);
        return tl_fail(error, "%s: %s \"%s\"%s", place, fault->reason, word,
                       tl_suggestion_hint(&suggestion, "there are"));
    }
    tl_suggestion_offer(&suggestion, "pi");
    return tl_fail(error, "%s: %s \"%s\"%s", place, fault->reason, word,
                   offer_names(scope, &suggestion, "expected a number, or one of the names defined so far:"));
}

static bool evaluate(void *context, const char *text, double *value, tl_error *error)
{
    const constants *scope = context;
    tl_expression_error fault;
    if (tl_expression_evaluate(text, (tl_parameters){scope->known, scope->count}, value, &fault) != TL_OK)
        return explain(scope, text, &fault, error);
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
    if (scope->count == MAX_PARAMETERS)
        return tl_fail(error, "a scene may have at most %d parameters", MAX_PARAMETERS);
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
    offer_names(scope, &suggestion, "");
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
