#include "proto/json.h"

#include <inttypes.h>
#include <math.h>

#include "proto/fields.h"
#include "proto/number.h"
#include "proto/text.h"
#include "scene.pb-c.h"

void tl_json_print_string(FILE *out, const char *text)
{
    (void)putc('"', out);
    while (*text) {
        const char *start = text;
        uint32_t character;
        if (!tl_text_next(&text, &character) || tl_text_is_control(character))
            (void)fprintf(out, "\\u%04" PRIx32, character);
        else if (character == '"' || character == '\\')
            (void)fprintf(out, "\\%c", *start);
        else
            (void)fwrite(start, 1, (size_t)(text - start), out);
    }
    (void)putc('"', out);
}

static void print_number(FILE *out, double value)
{
    tl_number_text number = tl_number_format(value);
    (void)fputs(isfinite(value) ? number.text : "null", out);
}

static void print_enum(FILE *out, const ProtobufCEnumDescriptor *descriptor, int number)
{
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(descriptor, number);
    if (value)
        (void)fprintf(out, "\"%s\"", tl_enum_spelling(value).text);
    else
        (void)fprintf(out, "%d", number);
}

static void print_bytes(FILE *out, const ProtobufCBinaryData *bytes)
{
    (void)putc('"', out);
    for (size_t i = 0; i < bytes->len; i++)
        (void)fprintf(out, "%02x", bytes->data[i]);
    (void)putc('"', out);
}

static void print_value(FILE *out, const ProtobufCFieldDescriptor *field, const void *value)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_SINT32:
    case PROTOBUF_C_TYPE_SFIXED32:
        (void)fprintf(out, "%" PRId32, *(const int32_t *)value);
        break;
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
        (void)fprintf(out, "%" PRId64, *(const int64_t *)value);
        break;
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        (void)fprintf(out, "%" PRIu32, *(const uint32_t *)value);
        break;
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        (void)fprintf(out, "%" PRIu64, *(const uint64_t *)value);
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        print_number(out, *(const float *)value);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        print_number(out, *(const double *)value);
        break;
    case PROTOBUF_C_TYPE_BOOL:
        (void)fputs(*(const protobuf_c_boolean *)value ? "true" : "false", out);
        break;
    case PROTOBUF_C_TYPE_ENUM:
        print_enum(out, field->descriptor, *(const int *)value);
        break;
    case PROTOBUF_C_TYPE_STRING:
        tl_json_print_string(out, *(const char *const *)value);
        break;
    case PROTOBUF_C_TYPE_BYTES:
        print_bytes(out, value);
        break;
    case PROTOBUF_C_TYPE_MESSAGE:
        tl_json_print(out, *(const ProtobufCMessage *const *)value);
        break;
    }
}

static void print_list(FILE *out, const ProtobufCFieldDescriptor *field, const char *values, size_t count)
{
    (void)putc('[', out);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            (void)fputs(", ", out);
        print_value(out, field, values + i * tl_field_size(field));
    }
    (void)putc(']', out);
}

static void print_points(FILE *out, const Tl__Points *points)
{
    (void)putc('[', out);
    for (size_t i = 0; i + 3 <= points->n_xyz; i += 3) {
        if (i > 0)
            (void)fputs(", ", out);
        print_list(out, tl__points__descriptor.fields, (const char *)&points->xyz[i], 3);
    }
    (void)putc(']', out);
}

static void print_fed_list(FILE *out, const ProtobufCFieldDescriptor *field, tl_json_feed *feed, void *context)
{
    (void)putc('[', out);
    const char *separator = "";
    for (const ProtobufCMessage *item; (item = feed(context, field)); separator = ", ") {
        (void)fputs(separator, out);
        tl_json_print(out, item);
    }
    (void)putc(']', out);
}

void tl_json_print_fed(FILE *out, const ProtobufCMessage *message, tl_json_feed *feed, void *context)
{
    const char *separator = "";
    (void)putc('{', out);
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
        size_t count;
        const void *values = tl_field_values(message, field, &count);
        if (count == 0 && (!is_list || tl_field_is_vector(field)))
            continue;
        (void)fprintf(out, "%s\"%s\": ", separator, field->name);
        if (count == 0 && feed)
            print_fed_list(out, field, feed, context);
        else if (is_list)
            print_list(out, field, values, count);
        else
            print_value(out, field, values);
        separator = ", ";
    }
    (void)putc('}', out);
}

void tl_json_print(FILE *out, const ProtobufCMessage *message)
{
    if (message->descriptor == &tl__free_form__descriptor) {
        const char *json = ((const Tl__FreeForm *)message)->json;
        (void)fputs(json ? json : "null", out);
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
    tl_json_print_fed(out, message, NULL, NULL);
}
