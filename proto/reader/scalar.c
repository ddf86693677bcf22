#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "node.h"
#include "proto/fields.h"
#include "proto/number.h"
#include "proto/text.h"

bool tl_node_is_null(const tl_node *node)
{
    return node->kind == TL_NODE_SCALAR && node->plain &&
           (node->text[0] == '\0' || strcmp(node->text, "~") == 0 || tl_text_is_word(node->text, "null"));
}

bool tl_node_mismatch(const tl_node *node, const char *expected, tl_error *error)
{
    if (node->kind != TL_NODE_SCALAR)
        return tl_fail(error, "expected %s, not a %s", expected, node->kind == TL_NODE_LIST ? "list" : "mapping");
    if (tl_node_is_null(node))
        return tl_fail(error, "expected %s, but there is no value; give one, or remove the key", expected);
    return tl_fail(error, "expected %s, not \"%.80s\"", expected, node->text);
}

/* Such as .nan, -Infinity, 1e999 or 0x10: meant as a number, and not as an expression. */
static bool is_foreign_number(const char *text)
{
    char *end;
    (void)strtod(text + strspn(text, "+-."), &end);
    return *end == '\0';
}

/* What is wrong with a number as a word processor or another language writes it, or NULL. */
static const char *advice_on_spelling(const char *text)
{
    if (strchr(text, ',') && !strchr(text, '('))
        return "write a decimal point, and no commas";
    if (strstr(text, "\u2212") || strstr(text, "\u2013"))
        return "retype its dash as an ordinary minus";
    const char *digits = text + strspn(text, "+-");
    bool is_grouped = *digits >= '0' && *digits <= '9' && !digits[strspn(digits, "0123456789._' \u00a0\u202f")];
    return is_grouped ? "write its digits with nothing between them but one point" : NULL;
}

/* The one place where a document's text becomes a number. */
static bool read_number(const tl_node *node, const tl_calculator *calculator, double *value, tl_error *error)
{
    if (tl_number_parse(node->text, value))
        return true;
    if (calculator && calculator->evaluate(calculator->context, node->text, value, error))
        return true;
    const char *advice = advice_on_spelling(node->text);
    if (advice)
        return tl_fail(error, "\"%.80s\" is not a number; %s", node->text, advice);
    if (calculator && !is_foreign_number(node->text))
        return false;
    return tl_node_mismatch(node, "a finite number, such as 2.5 or 1e4", error);
}

static bool is_expression(const tl_node *node)
{
    double unused;
    return !tl_number_parse(node->text, &unused);
}

static bool read_between(const tl_node *node, const tl_calculator *calculator, double least, double most, double *value,
                         tl_error *error)
{
    if (!read_number(node, calculator, value, error))
        return false;
    return (*value >= least && *value <= most) ||
           tl_fail(error, "%.80s is out of range; it must be from %s to %s", node->text, tl_number_format(least).text,
                   tl_number_format(most).text);
}

/* Signed and unsigned fields of one size hold a value that fits both in the same bits. */
static bool read_whole(const tl_node *node, const tl_calculator *calculator, double least, double most, size_t size,
                       void *value, tl_error *error)
{
    double number;
    if (!read_between(node, calculator, least, most, &number, error))
        return false;
    if (number != floor(number) && is_expression(node))
        return tl_fail(error, "expected a whole number, but \"%.80s\" is %s", node->text,
                       tl_number_format(number).text);
    if (number != floor(number))
        return tl_node_mismatch(node, "a whole number", error);
    if (size == sizeof(int64_t))
        *(int64_t *)value = (int64_t)number;
    else
        *(uint32_t *)value = (uint32_t)(int64_t)number;
    return true;
}

static bool read_float(const tl_node *node, const tl_calculator *calculator, float *value, tl_error *error)
{
    double number;
    if (!read_between(node, calculator, -FLT_MAX, FLT_MAX, &number, error))
        return false;
    *value = (float)number;
    return true;
}

static bool read_bool(const tl_node *node, protobuf_c_boolean *value, tl_error *error)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (tl_text_is_word(node->text, spellings[i])) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return tl_node_mismatch(node, "true or false", error);
}

static bool read_enum(const tl_node *node, const ProtobufCEnumDescriptor *descriptor, int *value, tl_error *error)
{
    for (unsigned i = 0; i < descriptor->n_values; i++) {
        if (tl_text_is_word(node->text, tl_enum_spelling(&descriptor->values[i]).text)) {
            *value = descriptor->values[i].value;
            return true;
        }
    }
    tl_pool spellings = {0};
    tl_suggestion suggestion = {.word = node->text};
    for (unsigned i = 0; i < descriptor->n_values; i++) {
        tl_enum_name name = tl_enum_spelling(&descriptor->values[i]);
        tl_suggestion_offer(&suggestion, tl_pool_keep(&spellings, name.text));
    }
    tl_fail(error, "unknown value \"%.80s\"%s", node->text, tl_suggestion_hint(&suggestion, "the choices are"));
    tl_pool_free(&spellings);
    return false;
}

static const char *expectation(ProtobufCType type)
{
    switch (type) {
    case PROTOBUF_C_TYPE_STRING:
        return "text";
    case PROTOBUF_C_TYPE_ENUM:
        return "a word";
    case PROTOBUF_C_TYPE_BOOL:
        return "true or false";
    default:
        return "a number";
    }
}

static bool is_blank_text(const tl_node *node, const ProtobufCFieldDescriptor *field)
{
    return field->type == PROTOBUF_C_TYPE_STRING && node->text[0] == '\0';
}

bool tl_node_read_scalar(const tl_node *node, const ProtobufCFieldDescriptor *field, void *value,
                         const tl_reading *reading, tl_error *error)
{
    if (node->kind != TL_NODE_SCALAR || (tl_node_is_null(node) && !is_blank_text(node, field)))
        return tl_node_mismatch(node, expectation(field->type), error);
    size_t size = tl_field_size(field);
    bool is_wide = size == sizeof(int64_t);
    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        return read_number(node, reading->calculator, value, error);
    case PROTOBUF_C_TYPE_FLOAT:
        return read_float(node, reading->calculator, value, error);
    case PROTOBUF_C_TYPE_BOOL:
        return read_bool(node, value, error);
    case PROTOBUF_C_TYPE_ENUM:
        return read_enum(node, field->descriptor, value, error);
    case PROTOBUF_C_TYPE_STRING:
        *(char **)value = tl_pool_keep(reading->pool, node->text);
        return true;
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        return read_whole(node, reading->calculator, 0, is_wide ? TL_MAX_WHOLE : UINT32_MAX, size, value, error);
    case PROTOBUF_C_TYPE_BYTES:
    case PROTOBUF_C_TYPE_MESSAGE:
        return tl_fail(error, "this field cannot be written as text");
    default:
        return read_whole(node, reading->calculator, is_wide ? -TL_MAX_WHOLE : INT32_MIN,
                          is_wide ? TL_MAX_WHOLE : INT32_MAX, size, value, error);
    }
}
