/* The server's half of the handshake. Its refusals travel unsealed, so none quotes the token. */
#include <string.h>

#include "claims.h"
#include "ends.h"

/* Room for a Ticket, and for fields that later versions may add. */
enum { MAX_HANDSHAKE_MESSAGE = 2 * TL_MAX_TOKEN };

static Tl__ClientMessage *unpack(const uint8_t *data, size_t size)
{
    return size > MAX_HANDSHAKE_MESSAGE ? NULL : (void *)tl_unpack_capped(&tl__client_message__descriptor, data, size);
}

/* Finds the signature, under one of the server's keys, that the Ticket shows, or made its proof with. */
static bool find_signature(const tl_tunnel *tunnel, const Tl__Ticket *ticket, tl_secret *signature)
{
    ProtobufCBinaryData shown = tunnel->is_unsealed ? ticket->signature : ticket->proof;
    if (!ticket->claims || shown.len != TL_SECRET_BYTES)
        return false;
    for (size_t i = 0; i < tunnel->ring->count; i++) {
        *signature = tl_hmac(tunnel->ring->keys[i].text, TL_KEY_LENGTH, ticket->claims, strlen(ticket->claims));
        tl_secret proof = tl_tunnel_proof(tunnel, signature);
        if (crypto_verify_32(tunnel->is_unsealed ? signature->bytes : proof.bytes, shown.data) == 0)
            return true;
    }
    return false;
}

static tl_tunnel_outcome judge_ticket(tl_tunnel *tunnel, const Tl__Ticket *ticket, tl_denial *denial)
{
    tl_tunnel_outcome outcome = TL_TUNNEL_BROKEN;
    tl_secret signature;
    if (!find_signature(tunnel, ticket, &signature)) {
        tl_tunnel_deny(denial, TL__DISMISSAL__CAUSE__BAD_TOKEN,
                       "the token is invalid: it was altered, or not signed with a key of this server");
    } else if (!tl_claims_read(ticket->claims, &tunnel->claims, &tunnel->texts, &denial->error)) {
        denial->cause = TL__DISMISSAL__CAUSE__BAD_TOKEN;
    } else {
        tl_tunnel_finish(tunnel, &signature);
        outcome = TL_TUNNEL_READY;
    }
    sodium_memzero(&signature, sizeof signature);
    return outcome;
}

static tl_tunnel_outcome take_ticket(tl_tunnel *tunnel, const uint8_t *data, size_t size, tl_denial *denial)
{
    ProtobufCBinaryData plain;
    bool opened = size <= MAX_HANDSHAKE_MESSAGE && tl_tunnel_open(tunnel, TL_CHANNEL_CONTROL, data, size, &plain);
    Tl__ClientMessage *message = opened ? unpack(plain.data, plain.len) : NULL;
    tl_tunnel_outcome outcome = message && message->kind_case == TL__CLIENT_MESSAGE__KIND_TICKET
                                    ? judge_ticket(tunnel, message->ticket, denial)
                                    : tl_tunnel_deny(denial, TL__DISMISSAL__CAUSE__BAD_TOKEN,
                                                     "the token's Ticket was altered, or made for another connection");
    tl__client_message__free_unpacked(message, NULL);
    return outcome;
}

static tl_tunnel_outcome answer_offer(tl_tunnel *tunnel, const Tl__Offer *theirs, tl_denial *denial)
{
    Tl__Offer ours = tl_tunnel_offer(tunnel);
    if (!tl_tunnel_exchange(tunnel, theirs))
        return tl_tunnel_deny(denial, TL__DISMISSAL__CAUSE__OTHER, "the Offer holds no usable X25519 key");
    TL_SEND_TO_CLIENT(&tunnel->outer, TL_CHANNEL_CONTROL, OFFER, offer, &ours);
    tunnel->step = take_ticket;
    return TL_TUNNEL_NOTHING;
}

static tl_tunnel_outcome take_offer(tl_tunnel *tunnel, const uint8_t *data, size_t size, tl_denial *denial)
{
    Tl__ClientMessage *message = unpack(data, size);
    tunnel->is_unsealed = tunnel->may_go_unsealed && message && message->kind_case == TL__CLIENT_MESSAGE__KIND_TICKET;
    tl_tunnel_outcome outcome;
    if (message && tunnel->is_unsealed)
        outcome = judge_ticket(tunnel, message->ticket, denial);
    else if (message && message->kind_case == TL__CLIENT_MESSAGE__KIND_OFFER)
        outcome = answer_offer(tunnel, message->offer, denial);
    else
        outcome =
            tl_tunnel_deny(denial, TL__DISMISSAL__CAUSE__NO_TOKEN, "this server admits only clients with a token");
    tl__client_message__free_unpacked(message, NULL);
    return outcome;
}

tl_tunnel *tl_tunnel_accept(tl_link link, const tl_keyring *ring)
{
    tl_tunnel *tunnel = tl_tunnel_create(link, TL_SERVER_END, take_offer);
    tunnel->ring = ring;
    return tunnel;
}

void tl_tunnel_allow_unsealed(tl_tunnel *tunnel)
{
    tunnel->may_go_unsealed = true;
}
