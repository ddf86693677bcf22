#include "bulletin.h"

enum {
    EVENTS_A_MESSAGE = 32,
    MAX_EVENT_BACKLOG = 256 << 10,
    SHEET_BYTES_A_MESSAGE = 16 << 10, /* And the rest of that sheet. */
    MAX_SHEET_BACKLOG = 256 << 10,
    MAX_NOTICE_BACKLOG = 4 << 20,
};

static bool is_event_for(const tl_room *room, const Tl__Event *events, size_t index, const tl_player *viewer)
{
    return events[index].kind != TL__EVENT__KIND__MESSAGE && tl_room_event_reaches(room, index, viewer);
}

static void send_batch(tl_bulletin *bulletin, const tl_link *link, Tl__Event **events, size_t count)
{
    if (link->backlog(link->peer, bulletin->event_channel) >= MAX_EVENT_BACKLOG) {
        bulletin->lost_events += count;
        return;
    }
    Tl__Events batch = TL__EVENTS__INIT;
    TL_PUT(batch, lost, bulletin->lost_events);
    batch.events = events;
    batch.n_events = count;
    TL_SEND_TO_CLIENT(link, bulletin->event_channel, EVENTS, events, &batch);
    bulletin->lost_events = 0;
}

static void send_events(tl_bulletin *bulletin, const tl_link *link, const tl_room *room, const tl_player *viewer)
{
    size_t count, batched = 0;
    const Tl__Event *events = tl_room_events(room, &count);
    Tl__Event *batch[EVENTS_A_MESSAGE];
    for (size_t i = 0; i < count; i++) {
        if (is_event_for(room, events, i, viewer))
            batch[batched++] = (Tl__Event *)&events[i];
        if (batched == EVENTS_A_MESSAGE) {
            send_batch(bulletin, link, batch, batched);
            batched = 0;
        }
    }
    if (batched > 0 || bulletin->lost_events > 0)
        send_batch(bulletin, link, batch, batched);
}

static bool send_notices(const tl_link *link, const tl_room *room, const tl_player *viewer)
{
    size_t count;
    const Tl__Event *events = tl_room_events(room, &count);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind != TL__EVENT__KIND__MESSAGE || !tl_room_event_reaches(room, i, viewer))
            continue;
        if (link->backlog(link->peer, TL_CHANNEL_DESCRIPTIONS) > MAX_NOTICE_BACKLOG)
            return false;
        Tl__Notice notice = TL__NOTICE__INIT;
        TL_PUT(notice, tick, events[i].tick);
        notice.name = events[i].name;
        notice.data = events[i].data;
        TL_SEND_TO_CLIENT(link, TL_CHANNEL_DESCRIPTIONS, NOTICE, notice, &notice);
    }
    return true;
}

static void send_run(const tl_link *link, const tl_room *room, bool reset, Tl__Sheet **sheets, size_t count)
{
    size_t sent = 0;
    do {
        Tl__Sheets message = TL__SHEETS__INIT;
        TL_PUT(message, tick, tl_room_tick(room));
        TL_PUT(message, paused, tl_room_is_paused(room));
        TL_PUT(message, still_ticks, tl_room_tick(room) - tl_room_world_tick(room));
        TL_PUT(message, reset, reset && sent == 0);
        message.sheets = sheets + sent;
        for (size_t size = 0; sent < count && size < SHEET_BYTES_A_MESSAGE; message.n_sheets++)
            size += tl__sheet__get_packed_size(sheets[sent++]);
        TL_PUT(message, more, sent < count);
        TL_SEND_TO_CLIENT(link, TL_CHANNEL_DESCRIPTIONS, SHEETS, sheets, &message);
    } while (sent < count);
}

/* Properties are state, so a client that falls behind misses the changes, and later gets them all afresh. */
static void send_sheets(tl_bulletin *bulletin, const tl_link *link, const tl_room *room, const tl_player *viewer)
{
    bool is_other_pace = bulletin->paused != tl_room_is_paused(room), all = !bulletin->has_sheets;
    if (!all && !is_other_pace && !tl_room_has_new_sheets(room))
        return;
    bulletin->has_sheets = link->backlog(link->peer, TL_CHANNEL_DESCRIPTIONS) < MAX_SHEET_BACKLOG;
    if (!bulletin->has_sheets)
        return;
    tl_pool pool = {0};
    size_t count;
    Tl__Sheet **sheets = tl_room_sheets(room, viewer, all, &pool, &count);
    if (all || is_other_pace || count > 0)
        send_run(link, room, all, sheets, count);
    bulletin->paused = tl_room_is_paused(room);
    tl_pool_free(&pool);
}

bool tl_bulletin_send(tl_bulletin *bulletin, const tl_link *link, const tl_room *room, const tl_player *viewer)
{
    if (bulletin->wants_events)
        send_events(bulletin, link, room, viewer);
    if (bulletin->wants_properties)
        send_sheets(bulletin, link, room, viewer);
    return send_notices(link, room, viewer);
}
