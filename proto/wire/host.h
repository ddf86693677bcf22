/* What the files that call ENet share. */
#ifndef TL_WIRE_HOST_H
#define TL_WIRE_HOST_H

#include <enet/enet.h>

#include "proto/memory.h"
#include "wire/udp.h"

/* Unreliable messages until the next flush. A crowd's would otherwise keep malloc busy for a tenth of the tick. */
typedef struct out_tray {
    tl_pool pool;
    size_t count;
} out_tray;

typedef struct peer {
    ENetPeer *enet;
    out_tray *tray;
    size_t backlogs[TL_CHANNEL_COUNT];
    void *user;
} peer;

struct tl_udp {
    ENetHost *host;
    peer *peers; /* In step with the host's. */
    size_t max_peers;
    bool listens;
    bool drained; /* The last service call emptied the socket, and another would only scan many peers. */
    out_tray tray;
    ENetPacket *delivered;
    double next_sweep;
    uint32_t counted_overflows;
};

ENetAddress tl_address_to_enet(tl_address address);
tl_address tl_address_from_enet(ENetAddress address);

#endif
