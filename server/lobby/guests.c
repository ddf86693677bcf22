/* A connection's life, and where its messages go. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

/* A larger one can only be for a room. */
enum { MAX_OWN_MESSAGE = 200 << 10 };

tl_guest *tl_lobby_accept(tl_lobby *lobby, tl_link link, void (*cut)(void *peer))
{
    /* An honest client is through in two round trips, so the oldest is the least likely to be one. */
    if (lobby->stranger_count == TL_MAX_STRANGERS)
        tl_guest_evict(TAILQ_FIRST(&lobby->strangers), "too many clients are connecting at once; try again");
    tl_guest *guest = tl_allocate(1, sizeof *guest);
    *guest =
        (tl_guest){.link = link, .lobby = lobby, .peer = link.peer, .cut = cut, .accepted_at = tl_lobby_now(lobby)};
    if (lobby->options.keys->count > 0) {
        guest->tunnel = tl_tunnel_accept(link, lobby->options.keys);
        guest->link = tl_tunnel_link(guest->tunnel);
    }
    TAILQ_INSERT_TAIL(&lobby->strangers, guest, in_lobby);
    lobby->stranger_count++;
    return guest;
}

void tl_guest_allow_unsealed(tl_guest *guest)
{
    if (guest->tunnel)
        tl_tunnel_allow_unsealed(guest->tunnel);
}

void tl_guest_dismiss(tl_guest *guest, Tl__Dismissal__Cause cause, const char *reason, const Tl__Ending *ending)
{
    if (guest->is_closed)
        return;
    tl_tally_dismissal(&guest->lobby->counts.tally, cause, guest->hall ? guest->session != NULL : guest->is_admitted);
    tl_dismiss(&guest->link, cause, reason, ending);
    guest->is_closed = true;
}

void tl_guest_close(tl_guest *guest)
{
    if (!guest->is_closed)
        guest->link.close(guest->link.peer);
    guest->is_closed = true;
}

void tl_guest_evict(tl_guest *guest, const char *reason)
{
    tl_guest_dismiss(guest, TL__DISMISSAL__CAUSE__OTHER, reason, NULL);
    guest->cut(guest->peer);
    tl_guest_drop(guest);
}

void tl_guest_free(tl_guest *guest)
{
    tl_tunnel_destroy(guest->tunnel);
    tl__hello__free_unpacked(guest->hello, NULL);
    free(guest);
}

void tl_guest_drop(tl_guest *guest)
{
    tl_lobby *lobby = guest->lobby;
    TAILQ_REMOVE(guest->is_admitted ? &lobby->admitted : &lobby->strangers, guest, in_lobby);
    --*(guest->is_admitted ? &lobby->admitted_count : &lobby->stranger_count);
    tl_forget_asker(lobby, guest);
    tl_drop_batch(guest);
    guest->is_gone = guest->is_closed = true;
    tl_hall *hall = guest->hall;
    if (!hall) {
        tl_guest_free(guest);
        return;
    }
    hall->state.clients--;
    hall->has_doorway_work = true;
    tl_hall_tend(hall);
}

const tl_claims *tl_guest_claims(const tl_guest *guest)
{
    return guest->tunnel ? tl_tunnel_claims(guest->tunnel) : NULL;
}

bool tl_guest_may_enter(const tl_guest *guest, const char *room)
{
    const tl_claims *claims = tl_guest_claims(guest);
    return !claims || strcmp(claims->room, TL_ANY_ROOM) == 0 || strcmp(claims->room, room) == 0;
}

const char *tl_guest_room_meant(const tl_guest *guest, const char *name)
{
    const tl_claims *claims = tl_guest_claims(guest);
    if (name)
        return name;
    return claims && strcmp(claims->room, TL_ANY_ROOM) != 0 ? claims->room : TL_MAIN_ROOM;
}

/* Receiving */

/* False if it is for the guest's room. */
static bool take_own_message(tl_guest *guest, const uint8_t *data, size_t size)
{
    Tl__ClientMessage *message =
        size <= MAX_OWN_MESSAGE ? (Tl__ClientMessage *)tl_unpack_capped(&tl__client_message__descriptor, data, size)
                                : NULL;
    if (message && (message->kind_case == TL__CLIENT_MESSAGE__KIND_OPEN_BATCH ||
                    message->kind_case == TL__CLIENT_MESSAGE__KIND_STEP_BATCH)) {
        tl_answer_batch(guest, message);
        return true;
    }
    bool is_request = message && message->kind_case == TL__CLIENT_MESSAGE__KIND_REQUEST;
    bool is_probe = message && message->kind_case == TL__CLIENT_MESSAGE__KIND_PROBE;
    if (is_request)
        tl_answer_request(guest, message->request);
    else if (is_probe)
        tl_answer_probe(guest);
    else if (message && message->kind_case == TL__CLIENT_MESSAGE__KIND_GOODBYE && guest->hall && !guest->session)
        tl_guest_close(guest); /* Or it would be let in after it had left, and a seat would wait for it. */
    tl__client_message__free_unpacked(message, NULL);
    return is_request || is_probe;
}

static void route(tl_guest *guest, tl_channel channel, const uint8_t *data, size_t size)
{
    if (!guest->is_admitted && channel == TL_CHANNEL_CONTROL)
        tl_admit(guest, data, size);
    else if (guest->is_admitted && !(channel == TL_CHANNEL_CONTROL && take_own_message(guest, data, size)) &&
             guest->session)
        tl_hall_receive(guest, channel, data, size);
}

void tl_guest_receive(tl_guest *guest, tl_channel channel, const uint8_t *data, size_t size)
{
    if (guest->is_closed)
        return;
    if (!guest->tunnel) {
        route(guest, channel, data, size);
        return;
    }
    ProtobufCBinaryData message;
    tl_denial denial;
    tl_tunnel_outcome outcome = tl_tunnel_receive(guest->tunnel, channel, data, size, &message, &denial);
    if (outcome == TL_TUNNEL_MESSAGE)
        route(guest, channel, message.data, message.len);
    else if (outcome == TL_TUNNEL_BROKEN)
        tl_guest_dismiss(guest, denial.cause, denial.error.message, NULL);
}
