/* Writes schema.js, the table by which the browser's client reads and writes messages, and their JSDoc types. It runs
 * as part of the build, so the .proto files stay the only copy of the schemas. */
#include <stdio.h>
#include <stdlib.h>

#include "proto/fields.h"
#include "proto/json.h"
#include "wire.pb-c.h"

enum { MAX_TYPES = 1024 };

typedef struct types {
    const void *items[MAX_TYPES];
    size_t count;
} types;

static void note(types *found, const void *descriptor)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i] == descriptor)
            return;
    if (found->count == MAX_TYPES)
        abort();
    found->items[found->count++] = descriptor;
}

static const char *name_of(const ProtobufCMessageDescriptor *message)
{
    return message->short_name;
}

/* On the wire, and in JavaScript. */
static const char *const scalars[][2] = {
    [PROTOBUF_C_TYPE_INT32] = {"int", "number"},       [PROTOBUF_C_TYPE_SINT32] = {"sint", "number"},
    [PROTOBUF_C_TYPE_SINT64] = {"sint", "number"},     [PROTOBUF_C_TYPE_UINT32] = {"uint", "number"},
    [PROTOBUF_C_TYPE_UINT64] = {"uint", "number"},     [PROTOBUF_C_TYPE_FIXED64] = {"fixed64", "bigint"},
    [PROTOBUF_C_TYPE_FLOAT] = {"float", "number"},     [PROTOBUF_C_TYPE_DOUBLE] = {"double", "number"},
    [PROTOBUF_C_TYPE_BOOL] = {"bool", "boolean"},      [PROTOBUF_C_TYPE_ENUM] = {"enum", "string"},
    [PROTOBUF_C_TYPE_STRING] = {"string", "string"},   [PROTOBUF_C_TYPE_BYTES] = {"bytes", "Uint8Array"},
    [PROTOBUF_C_TYPE_MESSAGE] = {"message", "object"},
};

static void write_default(FILE *out, const ProtobufCFieldDescriptor *field)
{
    const void *value = field->default_value;
    (void)fputs(", absent: ", out);
    if (field->type == PROTOBUF_C_TYPE_STRING)
        tl_json_print_string(out, value);
    else if (field->type == PROTOBUF_C_TYPE_DOUBLE || field->type == PROTOBUF_C_TYPE_FLOAT)
        (void)fprintf(out, "%.17g",
                      field->type == PROTOBUF_C_TYPE_DOUBLE ? *(const double *)value : *(const float *)value);
    else if (tl_field_size(field) == sizeof(uint64_t))
        (void)fprintf(out, "%llu", (unsigned long long)*(const uint64_t *)value);
    else
        (void)fprintf(out, "%u", *(const uint32_t *)value);
}

static void write_field(FILE *out, const ProtobufCFieldDescriptor *field, types *found)
{
    if (!scalars[field->type][0]) {
        (void)fprintf(stderr, "codec.js cannot read the type of the field \"%s\"\n", field->name);
        exit(EXIT_FAILURE);
    }
    (void)fprintf(out, "    {number: %u, name: \"%s\", type: \"%s\"", field->id, field->name, scalars[field->type][0]);
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        (void)fprintf(out, ", of: \"%s\"", name_of(field->descriptor));
        note(found, field->descriptor);
    } else if (field->type == PROTOBUF_C_TYPE_ENUM) {
        const ProtobufCEnumDescriptor *values = field->descriptor;
        for (unsigned i = 0; i < values->n_values; i++)
            (void)fprintf(out, "%s%d: \"%s\"%s", i == 0 ? ", names: {" : ", ", values->values[i].value,
                          tl_enum_spelling(&values->values[i]).text, i + 1 == values->n_values ? "}" : "");
    }
    if (field->default_value)
        write_default(out, field);
    (void)fprintf(out, "%s},\n", field->label == PROTOBUF_C_LABEL_REPEATED ? ", repeated: true" : "");
}

/* As it is decoded, where only a message, bytes or a string without a default can be missing. */
static void write_typedef(FILE *out, const ProtobufCMessageDescriptor *message)
{
    (void)fprintf(out, "\n/** @typedef {{\n");
    for (const ProtobufCFieldDescriptor *field = message->fields; field < message->fields + message->n_fields;
         field++) {
        bool is_message = field->type == PROTOBUF_C_TYPE_MESSAGE, is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
        bool may_lack = is_message || field->type == PROTOBUF_C_TYPE_BYTES ||
                        (field->type == PROTOBUF_C_TYPE_STRING && !field->default_value);
        (void)fprintf(out, " *   %s%s: %s%s,\n", field->name, may_lack && !is_list ? "?" : "",
                      is_message ? name_of(field->descriptor) : scalars[field->type][1], is_list ? "[]" : "");
    }
    (void)fprintf(out, " * }} %s */\n", name_of(message));
}

int main(int argc, char **argv)
{
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out)
        return EXIT_FAILURE;
    types found = {{&tl__client_message__descriptor, &tl__server_message__descriptor, &tl__input__descriptor,
                    &tl__snapshot__descriptor},
                   4};
    (void)fputs("// Generated from the .proto files.\n\n"
                "/** @type {Record<string, import(\"./codec.js\").Field[]>} */\nexport const messages = {\n",
                out);
    for (size_t i = 0; i < found.count; i++) {
        const ProtobufCMessageDescriptor *message = found.items[i];
        (void)fprintf(out, "  %s: [\n", name_of(message));
        for (unsigned n = 0; n < message->n_fields; n++)
            write_field(out, &message->fields[n], &found);
        (void)fputs("  ],\n", out);
    }
    (void)fputs("};\n", out);
    for (size_t i = 0; i < found.count; i++)
        write_typedef(out, found.items[i]);
    return fclose(out) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
