#include "load/requirements.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "proto/fields.h"
#include "proto/number.h"
#include "proto/text.h"

#define BLANKS " \t"
#define SIGNS "<>=!"

/* Figures */

static const ProtobufCFieldDescriptor *field_named(const ProtobufCMessageDescriptor *descriptor, const char *name,
                                                   size_t length)
{
    for (unsigned i = 0; i < descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &descriptor->fields[i];
        if (field->label != PROTOBUF_C_LABEL_REPEATED && strlen(field->name) == length &&
            strncmp(field->name, name, length) == 0)
            return field;
    }
    return NULL;
}

double tl_figure_at(const ProtobufCMessage *message, const char *path)
{
    size_t length = strcspn(path, "."), count = 0;
    const ProtobufCFieldDescriptor *field = field_named(message->descriptor, path, length);
    const void *value = field ? tl_field_values(message, field, &count) : NULL;
    if (count == 0)
        return NAN;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return path[length] ? tl_figure_at(*(const ProtobufCMessage *const *)value, path + length + 1) : NAN;
    case PROTOBUF_C_TYPE_DOUBLE:
        return *(const double *)value;
    case PROTOBUF_C_TYPE_UINT32:
        return *(const uint32_t *)value;
    case PROTOBUF_C_TYPE_UINT64:
        return (double)*(const uint64_t *)value;
    case PROTOBUF_C_TYPE_BOOL:
        return *(const protobuf_c_boolean *)value;
    default:
        return NAN;
    }
}

/* Checks `rest`, which is the end of `path`. */
static bool check_path(const ProtobufCMessageDescriptor *descriptor, const char *path, const char *rest,
                       tl_error *error)
{
    size_t length = strcspn(rest, ".");
    const ProtobufCFieldDescriptor *field = field_named(descriptor, rest, length);
    if (field && field->type == PROTOBUF_C_TYPE_MESSAGE)
        return check_path(field->descriptor, path, rest + length + (rest[length] == '.'), error);
    if (field)
        return !rest[length] || tl_fail(error, "there is no figure \"%s\"; %s is one by itself", path, field->name);

    char word[sizeof((tl_requirement){0}).figure];
    snprintf(word, sizeof word, "%.*s", (int)length, rest);
    tl_suggestion suggestion = {.word = word};
    for (unsigned i = 0; i < descriptor->n_fields; i++)
        if (descriptor->fields[i].label != PROTOBUF_C_LABEL_REPEATED)
            tl_suggestion_offer(&suggestion, descriptor->fields[i].name);
    return tl_fail(error, "there is no figure \"%s\"%s", path,
                   tl_suggestion_hint(&suggestion, rest == path ? "there are" : "it may end in"));
}

/* Reading */

/* Copies the first `length` bytes, and steps over them and any blanks. */
static bool take_word(const char **text, size_t length, char *word, size_t size)
{
    snprintf(word, size, "%.*s", (int)length, *text);
    *text += length;
    *text += strspn(*text, BLANKS);
    return length > 0 && length < size;
}

static bool read_comparison(const char *signs, tl_requirement *requirement)
{
    bool differs = strcmp(signs, "!=") == 0;
    requirement->below = differs || signs[0] == '<';
    requirement->above = differs || signs[0] == '>';
    requirement->equal = !differs && strchr(signs, '=');
    return signs[1] ? signs[1] == '=' : signs[0] == '<' || signs[0] == '>';
}

static bool read_limit(const char *word, double *limit)
{
    *limit = strcmp(word, "true") == 0;
    return *limit == 1 || strcmp(word, "false") == 0 || tl_number_parse(word, limit);
}

bool tl_requirements_add(tl_requirements *requirements, const char *text, tl_error *error)
{
    if (requirements->count == TL_MAX_REQUIREMENTS)
        return tl_fail(error, "there can be at most %d requirements", TL_MAX_REQUIREMENTS);
    tl_requirement *requirement = &requirements->items[requirements->count];
    char figure[sizeof requirement->figure], signs[3], limit[48];
    const char *rest = text + strspn(text, BLANKS);
    if (!take_word(&rest, strcspn(rest, BLANKS SIGNS), figure, sizeof figure) ||
        !take_word(&rest, strspn(rest, SIGNS), signs, sizeof signs) || !read_comparison(signs, requirement) ||
        !take_word(&rest, strcspn(rest, BLANKS), limit, sizeof limit) || *rest)
        return tl_fail(error, "\"%.200s\" is not a figure, one of < <= > >= == != and a number, as in '%s'", text,
                       "input_latency_ms.p99 < 50");
    if (!check_path(&tl__load_report__descriptor, figure, figure, error))
        return false;
    if (strcmp(figure, "max_clients") == 0)
        return tl_fail(error, "max_clients is the result of a search, and no single run has it");
    if (!read_limit(limit, &requirement->limit))
        return tl_fail(error, "\"%s\" is not a finite number; the figure's name gives the unit", limit);
    memcpy(requirement->figure, figure, sizeof figure);
    snprintf(requirement->text, sizeof requirement->text, "%s %s %s", figure, signs, limit);
    requirements->count++;
    return true;
}

/* Judging */

const Tl__Verdict *tl_requirements_judge(const tl_requirements *requirements, Tl__LoadReport *report, tl_pool *pool)
{
    const Tl__Verdict *first_miss = NULL;
    report->n_requirements = requirements->count;
    report->requirements = tl_pool_allocate(pool, requirements->count, sizeof(Tl__Verdict *));
    for (size_t i = 0; i < requirements->count; i++) {
        const tl_requirement *wish = &requirements->items[i];
        Tl__Verdict *verdict = report->requirements[i] = tl_pool_message(pool, &tl__verdict__descriptor);
        verdict->requirement = tl_pool_copy_text(pool, wish->text, strlen(wish->text));
        double value = verdict->value = tl_figure_at(&report->base, wish->figure);
        verdict->has_value = !isnan(value);
        TL_GIVE(*verdict, met,
                (wish->below && value < wish->limit) || (wish->equal && value == wish->limit) ||
                    (wish->above && value > wish->limit));
        if (!verdict->met && !first_miss)
            first_miss = verdict;
    }
    return first_miss;
}
