/* Where protobuf-c keeps a message's fields, for code that walks any message by its descriptor. */
#ifndef TL_PROTO_FIELDS_H
#define TL_PROTO_FIELDS_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

/* Sets a scalar field, which is then present whatever its value. */
#define TL_GIVE(message, field, value) ((message).has_##field = true, (message).field = (value))

/* The bytes that one value of the field takes, in its message or in its list. */
size_t tl_field_size(const ProtobufCFieldDescriptor *field);

/* The field's values, and their number: 0 or 1 unless it is a list. */
const void *tl_field_values(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, size_t *count);

/* For a field that is not a list: marks it as present, and returns where its value goes. */
void *tl_field_give(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);

/* The message borrows the values. */
void tl_field_give_list(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, const void *values,
                        size_t count);

/* The member of the field's oneof that the message has already, or NULL. */
const ProtobufCFieldDescriptor *tl_field_rival(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);

/* A list of doubles is a vector: one value, which is absent when empty. */
bool tl_field_is_vector(const ProtobufCFieldDescriptor *field);

/* If the message's only field is `items`, that field: text has the list in the message's place. Otherwise NULL. */
const ProtobufCFieldDescriptor *tl_wrapped_list(const ProtobufCMessageDescriptor *descriptor);

typedef struct tl_enum_name {
    char text[64];
} tl_enum_name;

/* How files and state lines spell an enum's value: in lower case. */
tl_enum_name tl_enum_spelling(const ProtobufCEnumValue *value);

/* The number if the enum has it, or else `fallback`. A newer peer may send values that were added since. */
int tl_enum_known(const ProtobufCEnumDescriptor *descriptor, int number, int fallback);

/* The value that is spelled so, or -1. */
int tl_enum_named(const ProtobufCEnumDescriptor *descriptor, const char *spelling);

#endif
