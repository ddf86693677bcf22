#include "usher.h"

#include "proto/clock.h"

/* Few at a time, so that an interruption need not wait for many. */
enum { MAX_REQUESTS = 32 };

static const double idle_interval = 0.05, patience = 60; /* s */

bool tl_usher_open(tl_usher *usher, tl_address address, const tl_load_options *options, tl_error *error)
{
    tl_udp *udp = tl_udp_open(1, error);
    if (!udp)
        return false;
    usher->room = (tl_client_room_options){.scene = options->room.scene,
                                           .parameters = options->room.parameters,
                                           .parameter_count = options->room.parameter_count,
                                           .empty_for = &usher->empty_for};
    tl_remote_dial(&usher->remote, udp, address, options, (tl_client_options){.name = "load usher", .lobby = true},
                   tl_now());
    return true;
}

void tl_usher_close(tl_usher *usher)
{
    tl_remote_hang_up(&usher->remote);
    tl_udp_destroy(usher->remote.udp);
}

bool tl_usher_is_busy(const tl_usher *usher, const tl_venues *venues)
{
    const tl_client *client = usher->remote.client;
    if (!client)
        return false;
    if (usher->closing)
        return client->state == TL_CONNECTION_LOBBY && (client->requests > 0 || usher->next_to_close < venues->count);
    return venues->wanted > 0;
}

static void give_up(const char *reason, tl_error *failure)
{
    if (!*failure->message)
        tl_fail(failure, "cannot create rooms: %s", reason);
}

static void create_rooms(tl_usher *usher, tl_venues *venues, tl_error *failure)
{
    tl_client *client = usher->remote.client;
    for (uint32_t i = 0; i < venues->count && client->requests < MAX_REQUESTS && !*failure->message; i++) {
        tl_venue *venue = &venues->items[i];
        if (venue->state != TL_VENUE_WANTED || venue->request)
            continue;
        venue->request = tl_client_create_room(client, &usher->room);
        if (!venue->request)
            give_up(tl_client_error(client), failure);
    }
}

/* It waits at one that is still being created. */
static void close_rooms(tl_usher *usher, tl_venues *venues)
{
    tl_client *client = usher->remote.client;
    for (; usher->next_to_close < venues->count && client->requests < MAX_REQUESTS; usher->next_to_close++) {
        tl_venue *venue = &venues->items[usher->next_to_close];
        if (venue->request)
            return;
        if (venue->state == TL_VENUE_OPEN)
            tl_client_close_room(client, venue->room);
        venue->state = TL_VENUE_DONE;
    }
}

static void take_response(tl_venues *venues, const tl_client_event *news, tl_error *failure)
{
    for (tl_venue *venue = venues->items; venue < venues->items + venues->count; venue++) {
        if (venue->request != news->input)
            continue;
        venue->request = 0;
        if (news->response && news->response->room_count == 1)
            tl_venue_open(venues, venue, news->response->rooms[0].name);
        else
            give_up(news->text, failure);
    }
}

static void listen(tl_usher *usher, tl_venues *venues, double now, tl_error *failure)
{
    tl_remote *remote = &usher->remote;
    for (tl_udp_event event; tl_udp_next(remote->udp, &event);)
        if (tl_remote_unseal(remote, &event))
            tl_remote_handle(remote, &event, now);
    if (remote->client->requests == 0)
        usher->answered_at = now;
    else if (now > usher->answered_at + patience)
        give_up("the server does not answer", failure);
    tl_connection_check_deadline(remote->client, now);

    for (tl_client_event news; tl_events_pop(&remote->client->events, &news);) {
        usher->answered_at = now;
        if (news.kind == TL_CLIENT_FAILED)
            give_up(news.text, failure);
        else if (news.input)
            take_response(venues, &news, failure);
    }
}

void tl_usher_pump(tl_usher *usher, tl_venues *venues, double now, tl_error *failure)
{
    if (!usher->remote.client || (now < usher->next_pump && !tl_usher_is_busy(usher, venues)))
        return;
    usher->next_pump = now + idle_interval;
    listen(usher, venues, now, failure);
    if (usher->remote.client->state != TL_CONNECTION_LOBBY)
        return;
    if (usher->closing)
        close_rooms(usher, venues);
    else
        create_rooms(usher, venues, failure);
    tl_udp_flush(usher->remote.udp);
}
