#include "replication/exact.h"

#include <stdlib.h>

#include "room/views.h"

enum { BODIES_A_MESSAGE = 128, DESCRIPTION_BYTES_A_MESSAGE = 16 << 10 };

typedef struct record {
    uint32_t id, revision, group;
    uint64_t moved, described; /* Serials. */
    tl_entry *entry;           /* NULL once the body is gone. */
} record;

struct tl_changes {
    tl_room *room;
    tl_catalog *catalog;
    uint64_t serial;
    record *records; /* By rising id. */
    size_t count, capacity;
    uint32_t last_id;
};

static void update(tl_changes *changes, record *body)
{
    uint32_t revision = tl_room_body_revision(changes->room, body->id);
    body->moved = changes->serial;
    if (revision == 0) {
        tl_catalog_drop(changes->catalog, body->entry);
        body->entry = NULL;
    } else if (revision != body->revision) {
        tl_entry_write(body->entry, body->id, tl_room_body_description(changes->room, body->id));
        body->group = tl_room_body_group(changes->room, body->id);
        body->described = changes->serial;
    }
    body->revision = revision;
}

static void add_record(tl_changes *changes, uint32_t id)
{
    const Tl__Body *description = tl_room_body_description(changes->room, id);
    if (!description)
        return;
    changes->records = tl_reserve(changes->records, &changes->capacity, changes->count + 1, sizeof(record));
    record *body = &changes->records[changes->count++];
    *body = (record){.id = id, .entry = tl_catalog_add(changes->catalog, description)};
    update(changes, body);
}

tl_changes *tl_changes_create(tl_room *room)
{
    tl_changes *changes = tl_allocate(1, sizeof *changes);
    *changes = (tl_changes){.room = room, .catalog = tl_catalog_create(), .serial = 1};
    /* A restored room may have used up billions of ids. */
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));)
        add_record(changes, id);
    changes->last_id = tl_room_last_body_id(room);
    return changes;
}

void tl_changes_destroy(tl_changes *changes)
{
    for (size_t i = 0; i < changes->count; i++)
        tl_catalog_drop(changes->catalog, changes->records[i].entry);
    tl_catalog_destroy(changes->catalog);
    free(changes->records);
    free(changes);
}

static int compare_with_record(const void *id, const void *body)
{
    uint32_t a = *(const uint32_t *)id, b = ((const record *)body)->id;
    return a < b ? -1 : a > b;
}

static void drop_the_gone(tl_changes *changes)
{
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++)
        if (changes->records[i].entry)
            changes->records[kept++] = changes->records[i];
    changes->count = kept;
}

void tl_changes_follow(tl_changes *changes)
{
    changes->serial++;
    while (changes->last_id < tl_room_last_body_id(changes->room))
        add_record(changes, ++changes->last_id);
    size_t count;
    const uint32_t *moved = tl_room_moved_bodies(changes->room, &count);
    bool some_are_gone = false;
    for (size_t i = 0; i < count && changes->count > 0; i++) {
        record *body = bsearch(&moved[i], changes->records, changes->count, sizeof *body, compare_with_record);
        if (body)
            update(changes, body);
        some_are_gone |= body && !body->entry;
    }
    if (some_are_gone)
        drop_the_gone(changes);
}

tl_catalog *tl_changes_catalog(const tl_changes *changes)
{
    return changes->catalog;
}

/* Sending */

/* The message in the making. */
typedef struct parcel {
    const tl_link *link;
    Tl__ExactState message;
    size_t description_bytes;
    Tl__Descriptions *unpacked[BODIES_A_MESSAGE];
    Tl__Description *descriptions[BODIES_A_MESSAGE];
    uint32_t departures[BODIES_A_MESSAGE], ids[BODIES_A_MESSAGE], flags[BODIES_A_MESSAGE];
    double states[BODIES_A_MESSAGE * TL_STATE_NUMBERS];
} parcel;

static void send_parcel(parcel *out, bool more)
{
    Tl__ExactState *message = &out->message;
    message->has_more = message->more = more;
    TL_SEND_TO_CLIENT(out->link, TL_CHANNEL_DESCRIPTIONS, EXACT, exact, message);
    for (size_t i = 0; i < message->n_descriptions; i++)
        tl__descriptions__free_unpacked(out->unpacked[i], NULL);
    message->n_descriptions = message->n_departures = message->n_ids = message->n_flags = message->n_states = 0;
    out->description_bytes = 0;
}

static void make_room(parcel *out)
{
    if (out->message.n_ids == BODIES_A_MESSAGE || out->message.n_departures == BODIES_A_MESSAGE ||
        out->description_bytes >= DESCRIPTION_BYTES_A_MESSAGE)
        send_parcel(out, true);
}

static void add_departure(parcel *out, uint32_t id)
{
    make_room(out);
    out->departures[out->message.n_departures++] = id;
}

static void add_body(parcel *out, const tl_room *room, const record *body, bool with_description)
{
    make_room(out);
    Tl__ExactState *message = &out->message;
    if (with_description) {
        ProtobufCBinaryData packed = body->entry->packed;
        out->unpacked[message->n_descriptions] = tl__descriptions__unpack(NULL, packed.len, packed.data);
        out->descriptions[message->n_descriptions] = out->unpacked[message->n_descriptions]->descriptions[0];
        message->n_descriptions++;
        out->description_bytes += packed.len;
    }
    tl_body_state state;
    (void)tl_room_body_state(room, body->id, &state);
    tl_body_state_numbers(&state, out->states + message->n_states);
    message->n_states += TL_STATE_NUMBERS;
    out->ids[message->n_ids++] = body->id;
    out->flags[message->n_flags++] = (uint32_t)state.asleep | (uint32_t)state.frozen << 1;
}

static void keep_visible(tl_exact_feed *feed, const tl_changes *changes, uint32_t sight)
{
    feed->serial = changes->serial;
    feed->ids = tl_reserve(feed->ids, &feed->capacity, changes->count, sizeof *feed->ids);
    feed->count = 0;
    for (const record *body = changes->records; body < changes->records + changes->count; body++)
        if (sight >> body->group & 1)
            feed->ids[feed->count++] = body->id;
}

void tl_exact_feed_send(tl_exact_feed *feed, const tl_changes *changes, uint32_t sight, const Tl__ExactState *header,
                        const tl_link *link)
{
    parcel out; /* Not zeroed, for its size. */
    out.link = link;
    out.description_bytes = 0;
    out.message = *header;
    out.message.n_descriptions = 0;
    out.message.descriptions = out.descriptions;
    out.message.departures = out.departures;
    out.message.ids = out.ids;
    out.message.flags = out.flags;
    out.message.states = out.states;

    size_t known = 0;
    for (const record *body = changes->records; body < changes->records + changes->count; body++) {
        if (!(sight >> body->group & 1))
            continue;
        while (known < feed->count && feed->ids[known] < body->id)
            add_departure(&out, feed->ids[known++]);
        bool is_new = known == feed->count || feed->ids[known] != body->id;
        known += !is_new;
        if (is_new || body->moved > feed->serial)
            add_body(&out, changes->room, body, is_new || body->described > feed->serial);
    }
    while (known < feed->count)
        add_departure(&out, feed->ids[known++]);
    send_parcel(&out, false);
    keep_visible(feed, changes, sight);
}

bool tl_exact_feed_is_behind(const tl_exact_feed *feed, const tl_changes *changes)
{
    return feed->serial != changes->serial;
}

void tl_exact_feed_free(tl_exact_feed *feed)
{
    free(feed->ids);
    *feed = (tl_exact_feed){0};
}
