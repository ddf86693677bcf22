/* Telling a user what is wrong with an expression. */
#ifndef TL_MODEL_EXPRESSION_H
#define TL_MODEL_EXPRESSION_H

#include <thrustline/physics/expressions.h>

#include "proto/error.h"

/* The names that an expression may use. */
typedef struct tl_vocabulary {
    tl_parameters parameters;
    const char *const *variables;
    uint32_t variable_count;
} tl_vocabulary;

/* Fails with the text around the fault, its column and its cause. For an unknown name that is like no known one, it
 * lists the known ones after `lead`. */
bool tl_explain_expression(const char *text, const tl_expression_error *fault, const tl_vocabulary *known,
                           const char *lead, tl_error *error);

#endif
