/* What the two ends of a tunnel have in common. dial.c and accept.c each add their half of the handshake. */
#ifndef TL_TRUST_ENDS_H
#define TL_TRUST_ENDS_H

#include "cipher.h"
#include "proto/memory.h"
#include "trust/tunnel.h"

typedef enum tl_tunnel_end { TL_CLIENT_END, TL_SERVER_END } tl_tunnel_end;

/* Takes the next message on the control channel, until the tunnel is ready. */
typedef tl_tunnel_outcome tl_handshake_step(tl_tunnel *tunnel, const uint8_t *data, size_t size, tl_denial *denial);

struct tl_tunnel {
    tl_link outer;
    tl_tunnel_end end;
    tl_handshake_step *step; /* NULL once it is ready. */
    bool heard;              /* A message has opened under the final keys, so the other end has them too. */
    bool broken;
    bool may_go_unsealed, is_unsealed;
    tl_cipher sending, receiving;

    tl_secret private_key;
    uint8_t public_keys[2][crypto_kx_PUBLICKEYBYTES]; /* By end. */
    tl_secret signature;                              /* The client's, until it is ready. */
    char *unsigned_token;                             /* Likewise. */
    const tl_keyring *ring;                           /* The server's. */
    tl_claims claims;
    tl_pool texts; /* Of the claims. */

    uint8_t *large; /* The last message, if it did not fit below. */
    uint8_t small[TL_MAX_DATAGRAM];
};

tl_tunnel *tl_tunnel_create(tl_link link, tl_tunnel_end end, tl_handshake_step *first);

/* Makes this end's key pair. The Offer points into the tunnel. */
Tl__Offer tl_tunnel_offer(tl_tunnel *tunnel);

/* Keys both ciphers from the other end's Offer. False if it holds no usable key. */
bool tl_tunnel_exchange(tl_tunnel *tunnel, const Tl__Offer *offer);

/* What a Ticket must show on this connection. */
tl_secret tl_tunnel_proof(const tl_tunnel *tunnel, const tl_secret *signature);

/* Ends the handshake: mixes the signature into both keys, and starts their counters over. */
void tl_tunnel_finish(tl_tunnel *tunnel, const tl_secret *signature);

/* Seals and sends, with whichever key the tunnel has now. */
void tl_tunnel_send_sealed(void *peer, tl_channel channel, const uint8_t *data, size_t size);

/* The message lasts until the next is received. */
bool tl_tunnel_open(tl_tunnel *tunnel, tl_channel channel, const uint8_t *data, size_t size,
                    ProtobufCBinaryData *message);

/* Returns TL_TUNNEL_BROKEN. */
tl_tunnel_outcome tl_tunnel_deny(tl_denial *denial, Tl__Dismissal__Cause cause, const char *reason);

#endif
