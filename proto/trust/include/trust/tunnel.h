/* A link whose messages are sealed, and the handshake that makes its keys from a token. docs/trust.md specifies both.
 */
#ifndef TL_TRUST_TUNNEL_H
#define TL_TRUST_TUNNEL_H

#include "trust/token.h"
#include "wire/link.h"

typedef struct tl_tunnel tl_tunnel;

/* The client's end, which sends its Offer at once. NULL if the text is not a token. */
tl_tunnel *tl_tunnel_dial(tl_link link, const char *token, tl_error *error);

/* The server's end, which answers the client's Offer with its own. The ring must outlive the handshake. */
tl_tunnel *tl_tunnel_accept(tl_link link, const tl_keyring *ring);

/* For a link that something else protects, as TLS does. The client may then begin with a Ticket that shows its token's
 * signature, after which nothing is sealed. */
void tl_tunnel_allow_unsealed(tl_tunnel *tunnel);

/* Wipes its keys, and leaves the link alone. Takes NULL too. */
void tl_tunnel_destroy(tl_tunnel *tunnel);

/* The link inside. Until the tunnel is ready, only a server's Dismissal may be sent on it, and goes unsealed. */
tl_link tl_tunnel_link(tl_tunnel *tunnel);

typedef enum tl_tunnel_outcome {
    TL_TUNNEL_NOTHING, /* A step of the handshake, or a datagram that was replayed, altered or out of its turn. */
    TL_TUNNEL_READY,   /* The client may now send its Hello. The server has the claims, and has yet to judge them. */
    TL_TUNNEL_MESSAGE, /* It lasts until the next call. A client may get a Dismissal before the tunnel is ready. */
    TL_TUNNEL_BROKEN,  /* For good: all that follows is NOTHING. A server should send the denial as its Dismissal. */
} tl_tunnel_outcome;

tl_tunnel_outcome tl_tunnel_receive(tl_tunnel *tunnel, tl_channel channel, const uint8_t *data, size_t size,
                                    ProtobufCBinaryData *message, tl_denial *denial);

/* At the server's end, once it is ready, and else NULL. They last as long as the tunnel. */
const tl_claims *tl_tunnel_claims(const tl_tunnel *tunnel);

#endif
