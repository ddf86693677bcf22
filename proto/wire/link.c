#include "wire/link.h"

#include <stdlib.h>
#include <xxhash.h>

#include "proto/fields.h"
#include "proto/memory.h"

enum { MAX_UNPACKED = 2 << 20 };

void tl_link_send(const tl_link *link, tl_channel channel, const ProtobufCMessage *message)
{
    uint8_t small[TL_MAX_DATAGRAM];
    size_t size = protobuf_c_message_get_packed_size(message);
    uint8_t *data = size <= sizeof small ? small : tl_allocate(size, 1);
    protobuf_c_message_pack(message, data);
    link->send(link->peer, channel, data, size);
    if (data != small)
        free(data);
}

static void *allocate_capped(void *context, size_t size)
{
    size_t *used = context;
    *used += size;
    return *used > MAX_UNPACKED ? NULL : malloc(size);
}

static void free_capped(void *context, void *memory)
{
    (void)context;
    free(memory);
}

/* protobuf-c keeps these, and packs them again. They would so reach other clients, saves and recordings unchecked, and
 * a later version that knows them would act on them. */
static void drop_unknown_fields(ProtobufCMessage *message)
{
    for (; message->n_unknown_fields > 0; message->n_unknown_fields--)
        free(message->unknown_fields[message->n_unknown_fields - 1].data);
    const ProtobufCFieldDescriptor *fields = message->descriptor->fields;
    for (const ProtobufCFieldDescriptor *field = fields; field < fields + message->descriptor->n_fields; field++) {
        if (field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        size_t count;
        ProtobufCMessage *const *members = tl_field_values(message, field, &count);
        for (size_t i = 0; i < count; i++)
            drop_unknown_fields(members[i]);
    }
}

ProtobufCMessage *tl_unpack_capped(const ProtobufCMessageDescriptor *descriptor, const uint8_t *data, size_t size)
{
    size_t used = 0;
    ProtobufCMessage *message =
        protobuf_c_message_unpack(descriptor, &(ProtobufCAllocator){allocate_capped, free_capped, &used}, size, data);
    if (message)
        drop_unknown_fields(message);
    return message;
}

static void *allocate_scratch(void *context, size_t size)
{
    tl_scratch *scratch = context;
    size_t count = (size + sizeof *scratch->memory - 1) / sizeof *scratch->memory;
    if (count > sizeof scratch->memory / sizeof *scratch->memory - scratch->used)
        return NULL;
    scratch->used += count;
    return &scratch->memory[scratch->used - count];
}

static void free_nothing(void *context, void *memory)
{
    (void)context, (void)memory;
}

ProtobufCMessage *tl_unpack_small(const ProtobufCMessageDescriptor *descriptor, const uint8_t *data, size_t size,
                                  tl_scratch *scratch)
{
    scratch->used = 0;
    return protobuf_c_message_unpack(descriptor, &(ProtobufCAllocator){allocate_scratch, free_nothing, scratch}, size,
                                     data);
}

uint64_t tl_geometry_hash(const uint8_t *data, size_t size)
{
    return XXH3_64bits(data, size);
}

size_t tl_nested_size(const ProtobufCMessage *message)
{
    size_t size = protobuf_c_message_get_packed_size(message);
    return 1 + tl_varint_size(size) + size;
}

size_t tl_varint_size(uint64_t value)
{
    size_t size = 1;
    while (value >>= 7)
        size++;
    return size;
}
