#include "proto/json.h"

#include <inttypes.h>
#include <math.h>

#include "proto/fields.h"
#include "proto/number.h"
#include "proto/text.h"
#include "scene.pb-c.h"

void tl_json_write_string(tl_writer *out, const char *text)
{
    tl_write_text(out, "\"");
    while (*text) {
        const char *start = text;
        uint32_t character;
        if (!tl_text_next(&text, &character) || tl_text_is_control(character))
            tl_write_short(out, "\\u%04" PRIx32, character);
        else if (character == '"' || character == '\\')
            tl_write_short(out, "\\%c", *start);
        else
            tl_write_bytes(out, start, (size_t)(text - start));
    }
    tl_write_text(out, "\"");
}

static void print_number(tl_writer *out, double value)
{
    tl_number_text number = tl_number_format(value);
    tl_write_text(out, isfinite(value) ? number.text : "null");
}

static void print_enum(tl_writer *out, const ProtobufCEnumDescriptor *descriptor, int number)
{
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(descriptor, number);
    if (value)
        tl_write_short(out, "\"%s\"", tl_enum_spelling(value).text);
    else
        tl_write_short(out, "%d", number);
}

static void print_bytes(tl_writer *out, const ProtobufCBinaryData *bytes)
{
    tl_write_text(out, "\"");
    for (size_t i = 0; i < bytes->len; i++)
        tl_write_short(out, "%02x", bytes->data[i]);
    tl_write_text(out, "\"");
}

static void print_value(tl_writer *out, const ProtobufCFieldDescriptor *field, const void *value)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_SINT32:
    case PROTOBUF_C_TYPE_SFIXED32:
        tl_write_short(out, "%" PRId32, *(const int32_t *)value);
        break;
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
        tl_write_short(out, "%" PRId64, *(const int64_t *)value);
        break;
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        tl_write_short(out, "%" PRIu32, *(const uint32_t *)value);
        break;
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        tl_write_short(out, "%" PRIu64, *(const uint64_t *)value);
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        print_number(out, *(const float *)value);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        print_number(out, *(const double *)value);
        break;
    case PROTOBUF_C_TYPE_BOOL:
        tl_write_text(out, *(const protobuf_c_boolean *)value ? "true" : "false");
        break;
    case PROTOBUF_C_TYPE_ENUM:
        print_enum(out, field->descriptor, *(const int *)value);
        break;
    case PROTOBUF_C_TYPE_STRING:
        tl_json_write_string(out, *(const char *const *)value);
        break;
    case PROTOBUF_C_TYPE_BYTES:
        print_bytes(out, value);
        break;
    case PROTOBUF_C_TYPE_MESSAGE:
        tl_json_write(out, *(const ProtobufCMessage *const *)value);
        break;
    }
}

static void print_list(tl_writer *out, const ProtobufCFieldDescriptor *field, const char *values, size_t count)
{
    tl_write_text(out, "[");
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            tl_write_text(out, ", ");
        print_value(out, field, values + i * tl_field_size(field));
    }
    tl_write_text(out, "]");
}

static void print_points(tl_writer *out, const Tl__Points *points)
{
    tl_write_text(out, "[");
    for (size_t i = 0; i + 3 <= points->n_xyz; i += 3) {
        if (i > 0)
            tl_write_text(out, ", ");
        print_list(out, tl__points__descriptor.fields, (const char *)&points->xyz[i], 3);
    }
    tl_write_text(out, "]");
}

static void print_fed_list(tl_writer *out, const ProtobufCFieldDescriptor *field, tl_json_feed *feed, void *context)
{
    tl_write_text(out, "[");
    const char *separator = "";
    for (const ProtobufCMessage *item; (item = feed(context, field)); separator = ", ") {
        tl_write_text(out, separator);
        tl_json_write(out, item);
    }
    tl_write_text(out, "]");
}

static void print_object(tl_writer *out, const ProtobufCMessage *message, tl_json_feed *feed, void *context)
{
    const char *separator = "\"";
    tl_write_text(out, "{");
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
        size_t count;
        const void *values = tl_field_values(message, field, &count);
        if (count == 0 && (!is_list || tl_field_is_vector(field)))
            continue;
        tl_write_text(out, separator);
        tl_write_text(out, field->name);
        tl_write_text(out, "\": ");
        if (count == 0 && feed)
            print_fed_list(out, field, feed, context);
        else if (is_list)
            print_list(out, field, values, count);
        else
            print_value(out, field, values);
        separator = ", \"";
    }
    tl_write_text(out, "}");
}

void tl_json_write(tl_writer *out, const ProtobufCMessage *message)
{
    if (message->descriptor == &tl__free_form__descriptor) {
        const char *json = ((const Tl__FreeForm *)message)->json;
        tl_write_text(out, json ? json : "null");
        return;
    }
    if (message->descriptor == &tl__points__descriptor) {
        print_points(out, (const Tl__Points *)message);
        return;
    }
    const ProtobufCFieldDescriptor *list = tl_wrapped_list(message->descriptor);
    if (list) {
        size_t count;
        const void *values = tl_field_values(message, list, &count);
        print_list(out, list, values, count);
        return;
    }
    print_object(out, message, NULL, NULL);
}

void tl_json_print(FILE *out, const ProtobufCMessage *message)
{
    tl_json_write(&(tl_writer){.file = out}, message);
}

void tl_json_print_string(FILE *out, const char *text)
{
    tl_json_write_string(&(tl_writer){.file = out}, text);
}

void tl_json_print_fed(FILE *out, const ProtobufCMessage *message, tl_json_feed *feed, void *context)
{
    print_object(&(tl_writer){.file = out}, message, feed, context);
}
