#include "wire/link.h"

#include <stdlib.h>

#include "proto/memory.h"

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
