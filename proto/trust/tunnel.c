#include <stdlib.h>
#include <string.h>

#include "ends.h"

tl_tunnel *tl_tunnel_create(tl_link link, tl_tunnel_end end, tl_handshake_step *first)
{
    tl_cipher_prepare();
    tl_tunnel *tunnel = tl_allocate(1, sizeof *tunnel);
    tunnel->outer = link;
    tunnel->end = end;
    tunnel->step = first;
    return tunnel;
}

void tl_tunnel_destroy(tl_tunnel *tunnel)
{
    if (!tunnel)
        return;
    free(tunnel->unsigned_token);
    free(tunnel->large);
    tl_pool_free(&tunnel->texts);
    sodium_memzero(tunnel, sizeof *tunnel);
    free(tunnel);
}

Tl__Offer tl_tunnel_offer(tl_tunnel *tunnel)
{
    crypto_kx_keypair(tunnel->public_keys[tunnel->end], tunnel->private_key.bytes);
    Tl__Offer offer = TL__OFFER__INIT;
    offer.has_public_key = true;
    offer.public_key = (ProtobufCBinaryData){crypto_kx_PUBLICKEYBYTES, tunnel->public_keys[tunnel->end]};
    return offer;
}

bool tl_tunnel_exchange(tl_tunnel *tunnel, const Tl__Offer *offer)
{
    if (offer->public_key.len != crypto_kx_PUBLICKEYBYTES)
        return false;
    bool at_client = tunnel->end == TL_CLIENT_END;
    uint8_t *theirs = tunnel->public_keys[at_client ? TL_SERVER_END : TL_CLIENT_END];
    memcpy(theirs, offer->public_key.data, crypto_kx_PUBLICKEYBYTES);
    int status = (at_client ? crypto_kx_client_session_keys : crypto_kx_server_session_keys)(
        tunnel->receiving.key.bytes, tunnel->sending.key.bytes, tunnel->public_keys[tunnel->end],
        tunnel->private_key.bytes, theirs);
    sodium_memzero(&tunnel->private_key, sizeof tunnel->private_key);
    return status == 0;
}

tl_secret tl_tunnel_proof(const tl_tunnel *tunnel, const tl_secret *signature)
{
    return tl_hmac(signature, sizeof *signature, tunnel->public_keys, sizeof tunnel->public_keys);
}

static void mix(tl_cipher *cipher, const tl_secret *signature)
{
    *cipher = (tl_cipher){.key = tl_hmac(signature, sizeof *signature, &cipher->key, sizeof cipher->key)};
}

void tl_tunnel_finish(tl_tunnel *tunnel, const tl_secret *signature)
{
    mix(&tunnel->sending, signature);
    mix(&tunnel->receiving, signature);
    tunnel->step = NULL;
}

void tl_tunnel_send_sealed(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    tl_tunnel *tunnel = peer;
    uint8_t small[TL_MAX_DATAGRAM + TL_MAX_OVERHEAD];
    size_t sealed_size = size + tl_cipher_overhead(channel);
    uint8_t *sealed = sealed_size <= sizeof small ? small : tl_allocate(sealed_size, 1);
    tl_cipher_seal(&tunnel->sending, channel, data, size, sealed);
    tunnel->outer.send(tunnel->outer.peer, channel, sealed, sealed_size);
    if (sealed != small)
        free(sealed);
}

static bool is_dismissal(const uint8_t *data, size_t size)
{
    Tl__ServerMessage *message = (void *)tl_unpack_capped(&tl__server_message__descriptor, data, size);
    bool is = message && message->kind_case == TL__SERVER_MESSAGE__KIND_DISMISSAL;
    tl__server_message__free_unpacked(message, NULL);
    return is;
}

/* Whatever a caller gets wrong, nothing but a Dismissal leaves unsealed, unless the client has asked for that. */
static void send_inside(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    tl_tunnel *tunnel = peer;
    if (!tunnel->step && !tunnel->is_unsealed)
        tl_tunnel_send_sealed(tunnel, channel, data, size);
    else if (!tunnel->step ||
             (tunnel->end == TL_SERVER_END && channel == TL_CHANNEL_CONTROL && is_dismissal(data, size)))
        tunnel->outer.send(tunnel->outer.peer, channel, data, size);
}

static size_t backlog_inside(void *peer, tl_channel channel)
{
    const tl_tunnel *tunnel = peer;
    return tunnel->outer.backlog(tunnel->outer.peer, channel);
}

static void close_inside(void *peer)
{
    const tl_tunnel *tunnel = peer;
    tunnel->outer.close(tunnel->outer.peer);
}

tl_link tl_tunnel_link(tl_tunnel *tunnel)
{
    return (tl_link){.peer = tunnel,
                     .send = send_inside,
                     .backlog = backlog_inside,
                     .close = close_inside,
                     .overhead = tunnel->outer.overhead + tl_cipher_overhead(TL_CHANNEL_STATE)};
}

bool tl_tunnel_open(tl_tunnel *tunnel, tl_channel channel, const uint8_t *data, size_t size,
                    ProtobufCBinaryData *message)
{
    free(tunnel->large);
    tunnel->large = size > sizeof tunnel->small ? tl_allocate(size, 1) : NULL;
    uint8_t *plain = tunnel->large ? tunnel->large : tunnel->small;
    if (!tl_cipher_open(&tunnel->receiving, channel, data, size, plain))
        return false;
    *message = (ProtobufCBinaryData){size - tl_cipher_overhead(channel), plain};
    return true;
}

tl_tunnel_outcome tl_tunnel_deny(tl_denial *denial, Tl__Dismissal__Cause cause, const char *reason)
{
    denial->cause = cause;
    tl_fail(&denial->error, "%s", reason);
    return TL_TUNNEL_BROKEN;
}

static tl_tunnel_outcome take(tl_tunnel *tunnel, tl_channel channel, const uint8_t *data, size_t size,
                              ProtobufCBinaryData *message, tl_denial *denial)
{
    if (!tunnel->step && tunnel->is_unsealed) {
        *message = (ProtobufCBinaryData){size, (uint8_t *)data};
        return TL_TUNNEL_MESSAGE;
    }
    if (!tunnel->step && tl_tunnel_open(tunnel, channel, data, size, message)) {
        tunnel->heard = true;
        return TL_TUNNEL_MESSAGE;
    }
    if (channel == TL_CHANNEL_STATE)
        return TL_TUNNEL_NOTHING;

    /* A server that refuses a token has no keys in common with its client. */
    if (tunnel->end == TL_CLIENT_END && !tunnel->heard && channel == TL_CHANNEL_CONTROL && is_dismissal(data, size)) {
        *message = (ProtobufCBinaryData){size, (uint8_t *)data};
        return TL_TUNNEL_MESSAGE;
    }
    if (!tunnel->step)
        return tl_tunnel_deny(denial, TL__DISMISSAL__CAUSE__OTHER,
                              "a sealed message was altered, forged or lost on its way; connect again");
    if (channel != TL_CHANNEL_CONTROL)
        return tl_tunnel_deny(denial, TL__DISMISSAL__CAUSE__OTHER, "a message came before the end of the handshake");
    return tunnel->step(tunnel, data, size, denial);
}

tl_tunnel_outcome tl_tunnel_receive(tl_tunnel *tunnel, tl_channel channel, const uint8_t *data, size_t size,
                                    ProtobufCBinaryData *message, tl_denial *denial)
{
    if (tunnel->broken || channel >= TL_CHANNEL_COUNT)
        return TL_TUNNEL_NOTHING;
    tl_tunnel_outcome outcome = take(tunnel, channel, data, size, message, denial);
    tunnel->broken = outcome == TL_TUNNEL_BROKEN;
    return outcome;
}

const tl_claims *tl_tunnel_claims(const tl_tunnel *tunnel)
{
    return tunnel->end == TL_SERVER_END && !tunnel->step ? &tunnel->claims : NULL;
}
