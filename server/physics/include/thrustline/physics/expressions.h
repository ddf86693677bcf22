/* Expressions have numbers, names, + - * / ^, brackets, pi, and the functions sin cos tan atan2 sqrt exp log abs min
 * max. ^ binds tightest and to the right, so -x^2 is -(x^2). */
#ifndef THRUSTLINE_PHYSICS_EXPRESSIONS_H
#define THRUSTLINE_PHYSICS_EXPRESSIONS_H

#include <thrustline/physics/values.h>

TL_BEGIN_API

#define TL_MAX_EXPRESSION_BYTES 16384
#define TL_MAX_EXPRESSION_DEPTH 100 /* Of brackets, signs and powers within each other. */
#define TL_MAX_TERMS 400000         /* Of a mechanism or a potential, with their derivatives. */

typedef struct tl_parameter {
    const char *name;
    double value;
} tl_parameter;

/* Named constants. A variable of the same name hides one. */
typedef struct tl_parameters {
    const tl_parameter *items;
    uint32_t count;
} tl_parameters;

typedef struct tl_expression_error {
    uint32_t offset;    /* In bytes, from 0. */
    uint32_t length;    /* Of the word at fault, or 0. */
    bool unknown_name;  /* That word names nothing. */
    const char *reason; /* A constant string. */
} tl_expression_error;

/* Whether the text can name a parameter or a variable: a letter, _ or non-ASCII character, then those or digits, and
 * neither pi nor a function. */
bool tl_is_expression_name(const char *text);

/* Both fail with TL_INVALID, and say why in `error`. */
tl_status tl_expression_check(const char *text, tl_parameters parameters, const char *const *variables,
                              uint32_t variable_count, tl_expression_error *error);

/* For an expression without variables. Its value may be infinite or NaN. */
tl_status tl_expression_evaluate(const char *text, tl_parameters parameters, double *value, tl_expression_error *error);

TL_END_API

#endif
