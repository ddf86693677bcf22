/* One end of a connection, as sessions see it. They know no socket, so a test can put any network behind them. */
#ifndef TL_WIRE_LINK_H
#define TL_WIRE_LINK_H

#include <stddef.h>
#include <stdint.h>

#include "wire.pb-c.h"

/* The versions of the protocol that this build speaks. */
enum { TL_OLDEST_VERSION = 1, TL_NEWEST_VERSION = 1 };

#define TL_FEATURE_EVENTS "events"
#define TL_FEATURE_LOCKSTEP "lockstep"
#define TL_FEATURE_PACKED "packed"
#define TL_FEATURE_PREDICTION "prediction"
#define TL_FEATURE_PROPERTIES "properties"

/* The room that `serve SCENE` starts. */
#define TL_MAIN_ROOM "main"

enum {
    TL_MAX_DATAGRAM = 1200,
    TL_MAX_PAYLOAD = 1140,      /* Of an unreliable message. The rest of a datagram is kept for headers. */
    TL_MAX_MESSAGE = 512 << 10, /* Of a reliable one. The most elaborate description, and the longest reply, fit. */
    TL_MAX_OVERHEAD = 20,       /* What a link inside another may add to either. */
    TL_MAX_PARTS = 64,          /* Of a snapshot. */
    TL_MAX_OWN_BODIES = 8,      /* Of an OwnState. */
};

/* What a client may ask of a server. */
enum {
    TL_MAX_ENCLOSURE = 128 << 10, /* The bytes of its content. */
    TL_MAX_QUESTION = 4 << 10,
    TL_MAX_COMMANDS_AN_ACTION = 256,
    TL_MAX_FOUND = 1000, /* The bodies that an overlap lists. */

    /* Enclosures without a receipt, questions without a reply and unfinished fetches each have such a window. */
    TL_WINDOW_COUNT = 256,
    TL_WINDOW_BYTES = 256 << 10,
};

/* Each channel keeps its own order, so a loss on one delays no other. */
typedef enum tl_channel {
    TL_CHANNEL_CONTROL,
    TL_CHANNEL_STATE, /* The one that is unreliable: Input one way, Snapshot the other. */
    TL_CHANNEL_DESCRIPTIONS,
    TL_CHANNEL_EVENTS,
    TL_CHANNEL_GEOMETRY, /* A client that fetches none may go without it. */
    TL_CHANNEL_COUNT,
} tl_channel;

typedef struct tl_link {
    void *peer;
    void (*send)(void *peer, tl_channel channel, const uint8_t *data, size_t size); /* Copies the data. */
    size_t (*backlog)(void *peer, tl_channel channel); /* The reliable bytes that the other end has not confirmed. */
    void (*close)(void *peer);                         /* Hangs up, after delivering the backlog. */
    size_t overhead; /* The bytes that it adds to an unreliable message, beside the transport's own. */
} tl_link;

void tl_link_send(const tl_link *link, tl_channel channel, const ProtobufCMessage *message);

/* Sends a ServerMessage whose `field`, which is of that KIND, is `body`. */
#define TL_SEND_TO_CLIENT(link, channel, KIND, field, body)                                             \
    tl_link_send(link, channel,                                                                         \
                 &(Tl__ServerMessage){.base = PROTOBUF_C_MESSAGE_INIT(&tl__server_message__descriptor), \
                                      .kind_case = TL__SERVER_MESSAGE__KIND_##KIND,                     \
                                      .field = (body)}                                                  \
                      .base)

/* Likewise, a ClientMessage on the control channel. */
#define TL_SEND_TO_SERVER(link, KIND, field, body)                                                      \
    tl_link_send(link, TL_CHANNEL_CONTROL,                                                              \
                 &(Tl__ClientMessage){.base = PROTOBUF_C_MESSAGE_INIT(&tl__client_message__descriptor), \
                                      .kind_case = TL__CLIENT_MESSAGE__KIND_##KIND,                     \
                                      .field = (body)}                                                  \
                      .base)

/* Unpacks what a client sent, without the fields that this version does not know. NULL if it is malformed, or would
 * take far more memory than any honest message. */
ProtobufCMessage *tl_unpack_capped(const ProtobufCMessageDescriptor *descriptor, const uint8_t *data, size_t size);

/* Room for a message of TL_MAX_PAYLOAD bytes, unless it is padded with empty ones. */
typedef struct tl_scratch {
    size_t used;
    max_align_t memory[(64 << 10) / sizeof(max_align_t)];
} tl_scratch;

/* The message lies in the scratch, which need not be set up or freed. NULL if it is malformed or does not fit. */
ProtobufCMessage *tl_unpack_small(const ProtobufCMessageDescriptor *descriptor, const uint8_t *data, size_t size,
                                  tl_scratch *scratch);

/* What a GeometryName calls these bytes. */
uint64_t tl_geometry_hash(const uint8_t *data, size_t size);

/* The bytes that a message takes as a field of another, whose number is below 16. */
size_t tl_nested_size(const ProtobufCMessage *message);

size_t tl_varint_size(uint64_t value);

/* Sets a scalar field, which is left off the wire while it has only ever had its default. */
#define TL_PUT(message, field, value)                          \
    do {                                                       \
        __typeof__((message).field) put_value = (value);       \
        (message).has_##field |= (message).field != put_value; \
        (message).field = put_value;                           \
    } while (0)

#endif
