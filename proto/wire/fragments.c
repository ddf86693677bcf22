#include "fragments.h"

#include <enet/enet.h>

static bool is_fragment(uint8_t kind)
{
    return kind == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT || kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT;
}

static size_t payload_size(uint8_t kind, const ENetProtocol *command)
{
    switch (kind) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        return ENET_NET_TO_HOST_16(command->sendReliable.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        return ENET_NET_TO_HOST_16(command->sendUnreliable.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        return ENET_NET_TO_HOST_16(command->sendUnsequenced.dataLength);
    default:
        return is_fragment(kind) ? ENET_NET_TO_HOST_16(command->sendFragment.dataLength) : 0;
    }
}

bool tl_has_false_fragment(const uint8_t *datagram, size_t size)
{
    bool has_time = size > 0 && (datagram[0] << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME);
    size_t at = has_time ? sizeof(ENetProtocolHeader) : offsetof(ENetProtocolHeader, sentTime);
    while (at + sizeof(ENetProtocolSendFragment) <= size) {
        const ENetProtocol *command = (const ENetProtocol *)(datagram + at); /* It is packed. */
        const ENetProtocolSendFragment *fragment = &command->sendFragment;
        uint8_t kind = command->header.command & ENET_PROTOCOL_COMMAND_MASK;
        if (kind == ENET_PROTOCOL_COMMAND_NONE || kind >= ENET_PROTOCOL_COMMAND_COUNT)
            return false;
        if (is_fragment(kind) &&
            ENET_NET_TO_HOST_32(fragment->fragmentCount) > ENET_NET_TO_HOST_32(fragment->totalLength))
            return true;
        at += enet_protocol_command_size(kind) + payload_size(kind, command);
    }
    return false;
}
