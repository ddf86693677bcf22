#include "proto/fields.h"

#include <string.h>

size_t tl_field_size(const ProtobufCFieldDescriptor *field)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(uint64_t);
    default:
        return sizeof(uint32_t);
    }
}

const void *tl_field_values(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, size_t *count)
{
    const void *member = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        *count = *(const size_t *)quantifier;
        return *(const void *const *)member;
    }
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        *count = *(const uint32_t *)quantifier == field->id;
    } else if (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_MESSAGE) {
        const void *pointer = *(const void *const *)member;
        *count = pointer && pointer != field->default_value;
    } else {
        *count = *(const protobuf_c_boolean *)quantifier != 0;
    }
    return member;
}

void *tl_field_give(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    void *quantifier = (char *)message + field->quantifier_offset;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        *(uint32_t *)quantifier = field->id;
    else if (field->quantifier_offset)
        *(protobuf_c_boolean *)quantifier = true;
    return (char *)message + field->offset;
}

void tl_field_give_list(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, const void *values,
                        size_t count)
{
    *(const void **)((char *)message + field->offset) = values;
    *(size_t *)((char *)message + field->quantifier_offset) = count;
}

const ProtobufCFieldDescriptor *tl_field_rival(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    if (!(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF))
        return NULL;
    uint32_t chosen = *(const uint32_t *)((const char *)message + field->quantifier_offset);
    return chosen ? protobuf_c_message_descriptor_get_field(message->descriptor, chosen) : NULL;
}

bool tl_field_is_vector(const ProtobufCFieldDescriptor *field)
{
    return field->label == PROTOBUF_C_LABEL_REPEATED && field->type == PROTOBUF_C_TYPE_DOUBLE;
}

const ProtobufCFieldDescriptor *tl_wrapped_list(const ProtobufCMessageDescriptor *descriptor)
{
    return descriptor->n_fields == 1 && strcmp(descriptor->fields->name, "items") == 0 ? descriptor->fields : NULL;
}

tl_enum_name tl_enum_spelling(const ProtobufCEnumValue *value)
{
    tl_enum_name name = {{0}};
    for (size_t i = 0; value->name[i] && i + 1 < sizeof name.text; i++) {
        char letter = value->name[i];
        name.text[i] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    return name;
}

int tl_enum_named(const ProtobufCEnumDescriptor *descriptor, const char *spelling)
{
    for (unsigned i = 0; i < descriptor->n_values; i++)
        if (strcmp(tl_enum_spelling(&descriptor->values[i]).text, spelling) == 0)
            return descriptor->values[i].value;
    return -1;
}

int tl_enum_known(const ProtobufCEnumDescriptor *descriptor, int number, int fallback)
{
    return protobuf_c_enum_descriptor_get_value(descriptor, number) ? number : fallback;
}
