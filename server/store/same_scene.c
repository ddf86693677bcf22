#include "store/same_scene.h"

#include <string.h>

#include "proto/fields.h"

static bool same_message(const ProtobufCMessage *a, const ProtobufCMessage *b, tl_error *error);

static bool differs(tl_error *error)
{
    return tl_fail(error, "differs");
}

static bool same_value(const ProtobufCFieldDescriptor *field, const void *a, const void *b, tl_error *error)
{
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        return same_message(*(ProtobufCMessage *const *)a, *(ProtobufCMessage *const *)b, error);
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return strcmp(*(char *const *)a, *(char *const *)b) == 0 || differs(error);
    return memcmp(a, b, tl_field_size(field)) == 0 || differs(error);
}

/* A value that is left out is the same as its default written down. */
static const char *values_of(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, size_t *count)
{
    const char *values = tl_field_values(message, field, count);
    if (*count > 0 || !field->default_value)
        return values;
    *count = 1;
    return field->type == PROTOBUF_C_TYPE_STRING ? (const void *)&field->default_value : field->default_value;
}

static bool same_field(const ProtobufCMessage *a, const ProtobufCMessage *b, const ProtobufCFieldDescriptor *field,
                       tl_error *error)
{
    size_t count;
    size_t b_count;
    const char *a_values = values_of(a, field, &count);
    const char *b_values = values_of(b, field, &b_count);
    if (count != b_count)
        return differs(error);
    size_t size = tl_field_size(field);
    bool names_items = field->label == PROTOBUF_C_LABEL_REPEATED && field->type == PROTOBUF_C_TYPE_MESSAGE;
    for (size_t i = 0; i < count; i++)
        if (!same_value(field, a_values + i * size, b_values + i * size, error))
            return names_items && tl_fail_within(error, "[%zu]", i);
    return true;
}

static bool same_message(const ProtobufCMessage *a, const ProtobufCMessage *b, tl_error *error)
{
    for (unsigned i = 0; i < a->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &a->descriptor->fields[i];
        bool counts = strcmp(field->name, "description") != 0 && strcmp(field->name, "file") != 0 &&
                      field->descriptor != &tl__key__descriptor && field->descriptor != &tl__view__descriptor;
        /* A file has no key for the only field of a wrapper, such as a list of points. */
        if (counts && !same_field(a, b, field, error))
            return a->descriptor->n_fields > 1 && tl_fail_within(error, "%s", field->name);
    }
    return true;
}

bool tl_same_scene(const Tl__Scene *scene, const Tl__Scene *saved, tl_error *error)
{
    return same_message(&scene->base, &saved->base, error);
}
