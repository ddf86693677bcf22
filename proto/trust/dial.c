/* The client's half of the handshake. */
#include <stdlib.h>
#include <string.h>

#include "ends.h"
#include "proto/text.h"

#define SPACES " \t\r\n"
#define DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

static void send_ticket(tl_tunnel *tunnel)
{
    tl_secret proof = tl_tunnel_proof(tunnel, &tunnel->signature);
    Tl__Ticket ticket = TL__TICKET__INIT;
    ticket.claims = tunnel->unsigned_token;
    ticket.has_proof = true;
    ticket.proof = (ProtobufCBinaryData){sizeof proof.bytes, proof.bytes};
    tl_link sealed = {.peer = tunnel, .send = tl_tunnel_send_sealed};
    TL_SEND_TO_SERVER(&sealed, TICKET, ticket, &ticket);
}

static tl_tunnel_outcome take_offer(tl_tunnel *tunnel, const uint8_t *data, size_t size, tl_denial *denial)
{
    Tl__ServerMessage *message = (void *)tl_unpack_capped(&tl__server_message__descriptor, data, size);
    bool exchanged =
        message && message->kind_case == TL__SERVER_MESSAGE__KIND_OFFER && tl_tunnel_exchange(tunnel, message->offer);
    tl__server_message__free_unpacked(message, NULL);
    if (!exchanged)
        return tl_tunnel_deny(denial, TL__DISMISSAL__CAUSE__OTHER, "the server did not answer the token's handshake");

    send_ticket(tunnel);
    tl_tunnel_finish(tunnel, &tunnel->signature);
    sodium_memzero(&tunnel->signature, sizeof tunnel->signature);
    free(tunnel->unsigned_token);
    tunnel->unsigned_token = NULL;
    return TL_TUNNEL_READY;
}

/* Steps over a part of a token and its dot. NULL if the text is NULL or does not start with them. */
static const char *after_part(const char *text)
{
    size_t length = text ? strspn(text, DIGITS) : 0;
    return length > 0 && text[length] == '.' ? text + length + 1 : NULL;
}

static bool split_token(tl_tunnel *tunnel, const char *token, tl_error *error)
{
    if (*token == '\xff' || *token == '\xfe')
        return tl_fail(error, "the token comes from a file in UTF-16; save that as UTF-8");
    token = tl_text_after_mark(token);
    token += strspn(token, SPACES);
    const char *signature = after_part(after_part(token));
    const char *end = signature ? signature + strspn(signature, DIGITS) : NULL;
    if (!end || end[strspn(end, "=" SPACES)])
        return tl_fail(error, "the token is malformed: it should be three parts in base64url, joined by dots");
    if (end - token > TL_MAX_TOKEN)
        return tl_fail(error, "the token is longer than the limit of %d bytes", TL_MAX_TOKEN);

    size_t size = 0;
    if (sodium_base642bin(tunnel->signature.bytes, TL_SECRET_BYTES, signature, (size_t)(end - signature), NULL, &size,
                          NULL, TL_BASE64) != 0 ||
        size != TL_SECRET_BYTES)
        return tl_fail(error, "the token's signature is not one of HS256: it is cut short, altered or of another kind");

    size_t length = (size_t)(signature - 1 - token);
    tunnel->unsigned_token = memcpy(tl_allocate(length + 1, 1), token, length);
    return true;
}

tl_tunnel *tl_tunnel_dial(tl_link link, const char *token, tl_error *error)
{
    tl_tunnel *tunnel = tl_tunnel_create(link, TL_CLIENT_END, take_offer);
    if (!split_token(tunnel, token, error)) {
        tl_tunnel_destroy(tunnel);
        return NULL;
    }
    Tl__Offer offer = tl_tunnel_offer(tunnel);
    TL_SEND_TO_SERVER(&link, OFFER, offer, &offer);
    return tunnel;
}

bool tl_token_check_form(const char *token, tl_error *error)
{
    tl_tunnel *tunnel = tl_tunnel_create((tl_link){0}, TL_CLIENT_END, take_offer);
    bool sound = split_token(tunnel, token, error);
    tl_tunnel_destroy(tunnel);
    return sound;
}
