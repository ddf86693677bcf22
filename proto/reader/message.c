/* Fills a message from a document, by its descriptor alone. */
#include <string.h>

#include "node.h"
#include "proto/fields.h"
#include "proto/scene_version.h"
#include "proto/text.h"
#include "scene.pb-c.h"

static ProtobufCMessage *read_message(const tl_node *node, const ProtobufCMessageDescriptor *descriptor,
                                      const tl_reading *reading, tl_error *error);

static bool read_value(const tl_node *node, const ProtobufCFieldDescriptor *field, void *value,
                       const tl_reading *reading, tl_error *error)
{
    if (field->type != PROTOBUF_C_TYPE_MESSAGE)
        return tl_node_read_scalar(node, field, value, reading, error);
    ProtobufCMessage *message = read_message(node, field->descriptor, reading, error);
    *(ProtobufCMessage **)value = message;
    return message != NULL;
}

static bool read_list(const tl_node *node, const ProtobufCFieldDescriptor *field, ProtobufCMessage *message,
                      const tl_reading *reading, tl_error *error)
{
    bool is_vector = tl_field_is_vector(field);
    if (node->kind != TL_NODE_LIST && (is_vector || !tl_node_is_null(node)))
        return tl_node_mismatch(node, is_vector ? "a list of numbers in [ ]" : "a list, in [ ] or with dashes", error);
    /* In the message, an empty vector would pass for an absent one, and so for its default. */
    if (is_vector && node->count == 0)
        return tl_fail(error, "the list is empty; give its numbers, or remove the key");

    size_t size = tl_field_size(field);
    char *values = tl_pool_allocate(reading->pool, node->count, size);
    for (uint32_t i = 0; i < node->count; i++)
        if (!read_value(&node->children[i], field, values + i * size, reading, error))
            return tl_fail_within(error, "[%u]", i);
    tl_field_give_list(message, field, values, node->count);
    return true;
}

static bool read_field(const tl_node *node, const ProtobufCFieldDescriptor *field, ProtobufCMessage *message,
                       const tl_reading *reading, tl_error *error)
{
    if (field->descriptor == &tl__parameter__descriptor)
        return true; /* They were read first. */
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return read_list(node, field, message, reading, error);
    const ProtobufCFieldDescriptor *rival = tl_field_rival(message, field);
    if (rival)
        return tl_fail(error, "cannot stand beside \"%s\"; give each an item of its own", rival->name);
    return read_value(node, field, tl_field_give(message, field), reading, error);
}

/* The field one level down that has the key, which is where a key with too little indentation belongs. */
static const char *owner_of(const char *key, const ProtobufCMessageDescriptor *descriptor)
{
    for (unsigned i = 0; i < descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &descriptor->fields[i];
        if (field->type == PROTOBUF_C_TYPE_MESSAGE && field->descriptor != &tl__free_form__descriptor &&
            protobuf_c_message_descriptor_get_field_by_name(field->descriptor, key))
            return field->name;
    }
    return NULL;
}

static bool refuse_key(const char *key, const ProtobufCMessageDescriptor *descriptor, tl_error *error)
{
    if (strstr(key, "\u00a0"))
        return tl_fail(error, "unknown key; it holds a no-break space, so retype that as an ordinary one");
    if (strncmp(key, "//", 2) == 0)
        return tl_fail(error, "unknown key; a comment starts with #");
    if (strchr(key, ':'))
        return tl_fail(error, "unknown key; put a space after the colon");
    if (*key && !key[strspn(key, "0123456789")])
        return tl_fail(error, "unknown key; if it is the end of a number, write a decimal point, and no commas");
    if (strchr(key, ')'))
        return tl_fail(error, "unknown key; inside { }, put an expression with a comma in quotes");
    tl_suggestion suggestion = {.word = key};
    for (unsigned i = 0; i < descriptor->n_fields; i++)
        tl_suggestion_offer(&suggestion, descriptor->fields[i].name);
    const char *owner = owner_of(key, descriptor);
    if (owner && !suggestion.closest)
        return tl_fail(error, "unknown key here; did you mean it under \"%s\"?", owner);
    return tl_fail(error, "unknown key%s", tl_suggestion_hint(&suggestion, "the keys here are"));
}

static bool read_parameter(const tl_node *key, Tl__Parameter *parameter, const tl_reading *reading, tl_error *error)
{
    parameter->name = tl_pool_keep(reading->pool, key->text);
    const ProtobufCFieldDescriptor *value =
        protobuf_c_message_descriptor_get_field_by_name(&tl__parameter__descriptor, "value");
    const tl_calculator *calculator = reading->calculator;
    return read_field(key + 1, value, &parameter->base, reading, error) &&
           (!calculator || calculator->define(calculator->context, parameter->name, &parameter->value, error));
}

static bool read_parameters(const tl_node *node, Tl__Scene *scene, const tl_reading *reading, tl_error *error)
{
    if (node->kind != TL_NODE_MAPPING && !tl_node_is_null(node))
        return tl_node_mismatch(node, "names and numbers, such as {k: 4, R: 1.5}", error);
    scene->n_parameters = node->count / 2;
    scene->parameters = (Tl__Parameter **)tl_pool_allocate(reading->pool, scene->n_parameters, sizeof(Tl__Parameter *));
    for (size_t i = 0; i < scene->n_parameters; i++) {
        const tl_node *key = &node->children[2 * i];
        scene->parameters[i] = tl_pool_message(reading->pool, &tl__parameter__descriptor);
        if (!read_parameter(key, scene->parameters[i], reading, error))
            return tl_fail_within(error, "%s", key->text);
    }
    return true;
}

static const tl_node *value_of(const tl_node *mapping, const char *key)
{
    for (uint32_t i = 0; i < mapping->count; i += 2)
        if (strcmp(mapping->children[i].text, key) == 0)
            return &mapping->children[i + 1];
    return NULL;
}

/* Wherever in the file they stand, the version comes first, since a newer one explains every unknown key. Then come
 * the parameters, on which any other number may depend. */
static bool read_preamble(const tl_node *node, Tl__Scene *scene, const tl_reading *reading, tl_error *error)
{
    const tl_node *version = value_of(node, "version"), *parameters = value_of(node, "parameters");
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(&tl__scene__descriptor, "version");
    if (version && !read_field(version, field, &scene->base, reading, error))
        return tl_fail_within(error, "version");
    if (!tl_check_scene_version(scene, error))
        return false;
    return !parameters || read_parameters(parameters, scene, reading, error) || tl_fail_within(error, "parameters");
}

static bool read_fields(const tl_node *node, ProtobufCMessage *message, const tl_reading *reading, tl_error *error)
{
    if (node->kind != TL_NODE_MAPPING && !tl_node_is_null(node))
        return tl_node_mismatch(node, "keys and values (key: value)", error);
    if (message->descriptor == &tl__scene__descriptor && !read_preamble(node, (Tl__Scene *)message, reading, error))
        return false;
    for (uint32_t i = 0; i < node->count; i += 2) {
        const char *key = node->children[i].text;
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(message->descriptor, key);
        if (!(field ? read_field(&node->children[i + 1], field, message, reading, error)
                    : refuse_key(key, message->descriptor, error)))
            return tl_fail_within(error, "%s", key);
    }
    return true;
}

static bool read_point(const tl_node *node, float *xyz, const tl_reading *reading, tl_error *error)
{
    if (node->kind != TL_NODE_LIST)
        return tl_node_mismatch(node, "a point, [x, y, z]", error);
    if (node->count != 3)
        return tl_fail(error, "expected 3 numbers, [x, y, z], not %u", node->count);
    for (uint32_t i = 0; i < 3; i++)
        if (!tl_node_read_scalar(&node->children[i], tl__points__descriptor.fields, &xyz[i], reading, error))
            return tl_fail_within(error, "[%u]", i);
    return true;
}

static bool read_points(const tl_node *node, Tl__Points *points, const tl_reading *reading, tl_error *error)
{
    if (node->kind != TL_NODE_LIST)
        return tl_node_mismatch(node, "a list of points, such as [[0, 0, 0], [1, 0, 0]]", error);
    points->n_xyz = 3 * (size_t)node->count;
    points->xyz = tl_pool_allocate(reading->pool, points->n_xyz, sizeof *points->xyz);
    for (size_t i = 0; i < node->count; i++)
        if (!read_point(&node->children[i], &points->xyz[3 * i], reading, error))
            return tl_fail_within(error, "[%zu]", i);
    return true;
}

static ProtobufCMessage *read_message(const tl_node *node, const ProtobufCMessageDescriptor *descriptor,
                                      const tl_reading *reading, tl_error *error)
{
    if (reading->pool->filled * sizeof(uint64_t) >> 20 >= TL_DOCUMENT_MAX_MIB) {
        tl_fail(error, "the file takes more than %d MiB of memory once it is read", TL_DOCUMENT_MAX_MIB);
        return NULL;
    }
    ProtobufCMessage *message = tl_pool_message(reading->pool, descriptor);
    if (descriptor == &tl__free_form__descriptor) {
        ((Tl__FreeForm *)message)->json = tl_node_to_json(node, reading->pool);
        return message;
    }
    if (descriptor == &tl__points__descriptor)
        return read_points(node, (Tl__Points *)message, reading, error) ? message : NULL;
    const ProtobufCFieldDescriptor *list = tl_wrapped_list(descriptor);
    if (list)
        return read_list(node, list, message, reading, error) ? message : NULL;
    return read_fields(node, message, reading, error) ? message : NULL;
}

ProtobufCMessage *tl_document_calculate(const tl_document *document, const ProtobufCMessageDescriptor *descriptor,
                                        const tl_calculator *calculator, tl_pool *pool, tl_error *error)
{
    return read_message(&document->root, descriptor, &(tl_reading){pool, calculator}, error);
}

ProtobufCMessage *tl_document_read(const tl_document *document, const ProtobufCMessageDescriptor *descriptor,
                                   tl_pool *pool, tl_error *error)
{
    return tl_document_calculate(document, descriptor, NULL, pool, error);
}
