#include "outbox.h"

#include <stdlib.h>
#include <string.h>

#include "wire/hold.h"

enum {
    MAX_ENTRIES = 4096,
    MAX_DATAGRAMS = 4,     /* At one sending. */
    MAX_ACTION_SIZE = 880, /* With its number and stamp, it fits beside the longest acknowledgments. */
    MAX_ACTIONS_A_DATAGRAM = 128,
};

typedef enum stage {
    UNSENT,
    SENT,
    HANDLED, /* The server has dealt with it, but a refusal may still be on its way. */
    RUNNING,
    OVER,
} stage;

struct tl_outbox_entry {
    Tl__Action *action;
    stage stage;
    uint32_t ticks;
    uint64_t applied_at, outcomes; /* From its receipt. */
    ProtobufCBinaryData enclosure; /* The data is NULL once it has been sent. */
    uint32_t first_id, body_count; /* Of what it has spawned. */
};

static void free_entry(tl_outbox_entry *entry)
{
    tl__action__free_unpacked(entry->action, NULL);
    free(entry->enclosure.data);
}

static void drop_what_is_over(tl_outbox *outbox)
{
    size_t kept = 0;
    outbox->repeating = false;
    for (size_t i = 0; i < outbox->count; i++) {
        outbox->repeating |= outbox->entries[i].stage == SENT;
        if (outbox->entries[i].stage == OVER)
            free_entry(&outbox->entries[i]);
        else
            outbox->entries[kept++] = outbox->entries[i];
    }
    outbox->count = kept;
}

void tl_outbox_free(tl_outbox *outbox)
{
    for (size_t i = 0; i < outbox->count; i++)
        free_entry(&outbox->entries[i]);
    free(outbox->entries);
    *outbox = (tl_outbox){.last_number = outbox->last_number, .last_abandoned = outbox->last_number};
}

void tl_outbox_abandon(tl_outbox *outbox, uint64_t tick, const char *reason, tl_event_queue *events)
{
    for (size_t i = 0; i < outbox->count; i++) {
        uint64_t number = outbox->entries[i].action->number;
        if (outbox->entries[i].stage == RUNNING)
            tl_events_push(events, (tl_client_event){.kind = TL_CLIENT_FINISHED, .tick = tick, .input = number});
        else
            tl_events_refuse(events, number, reason, NULL);
    }
    tl_outbox_free(outbox);
}

/* Adding */

static bool sets_same_thrusters(const Tl__Action *a, const Tl__Action *b)
{
    bool same = a->n_commands == b->n_commands && a->n_commands > 0;
    for (size_t i = 0; same && i < a->n_commands; i++)
        same = tl_sets_same_thruster(a->commands[i], b->commands[i]);
    return same;
}

/* While there is room, every throttle and gimbal is repeated, so that each acts at its own tick despite a loss. Past
 * one datagram, the oldest of those that `newer` overrides give way. */
static void drop_overridden(tl_outbox *outbox, const Tl__Action *newer)
{
    size_t size = tl_nested_size(&newer->base);
    for (size_t i = outbox->count; i > 0; i--) {
        tl_outbox_entry *entry = &outbox->entries[i - 1];
        if (entry->stage > SENT)
            break;
        size += tl_nested_size(&entry->action->base);
        if (size > MAX_ACTION_SIZE && sets_same_thrusters(entry->action, newer))
            entry->stage = OVER;
    }
    drop_what_is_over(outbox);
}

static tl_outbox_entry make_entry(const Tl__Action *action, uint32_t ticks)
{
    tl_outbox_entry entry = {.ticks = ticks};
    ProtobufCBinaryData packed = tl_pack(&action->base);
    bool spawns = action->n_commands > 0 && action->commands[0]->action_case == TL__COMMAND__ACTION_SPAWN;
    if (spawns || packed.len > MAX_ACTION_SIZE) {
        entry.enclosure = packed;
        entry.action = tl_allocate(1, sizeof *entry.action);
        tl__action__init(entry.action);
        TL_PUT(*entry.action, enclosed, true);
    } else {
        entry.action = tl__action__unpack(NULL, packed.len, packed.data);
        free(packed.data);
    }
    return entry;
}

tl_client_input tl_outbox_add(tl_outbox *outbox, const Tl__Action *action, uint32_t ticks, tl_error *error)
{
    size_t size = tl__action__get_packed_size(action);
    if (size > TL_MAX_ENCLOSURE)
        return tl_fail(error, "the command takes %zu bytes, and the limit is %d", size, TL_MAX_ENCLOSURE);
    drop_overridden(outbox, action);
    if (outbox->count == MAX_ENTRIES)
        return tl_fail(error, "%d inputs are under way, which is the limit", MAX_ENTRIES);

    tl_outbox_entry entry = make_entry(action, ticks);
    TL_PUT(*entry.action, number, outbox->last_action = ++outbox->last_number);
    outbox->entries = tl_reserve(outbox->entries, &outbox->capacity, outbox->count + 1, sizeof *outbox->entries);
    outbox->entries[outbox->count++] = entry;
    outbox->unsent = true;
    return outbox->last_number;
}

/* Sending */

/* Adds the actions from entry `next` on while they fit, and returns the first that did not. */
static size_t fill_input(const tl_outbox *outbox, size_t next, Tl__Input *input)
{
    size_t size = tl__input__get_packed_size(input);
    for (; next < outbox->count && input->n_actions < MAX_ACTIONS_A_DATAGRAM; next++) {
        if (outbox->entries[next].stage != SENT || outbox->entries[next].action->number <= input->after)
            continue;
        size += tl_nested_size(&outbox->entries[next].action->base);
        if (size > TL_MAX_PAYLOAD)
            break;
        input->actions[input->n_actions++] = outbox->entries[next].action;
    }
    return next;
}

/* Each goes out once, when the server's window has room for it. */
static void send_enclosures(tl_outbox *outbox, const tl_link *link, uint32_t epoch)
{
    size_t count = 0, size = 0;
    for (size_t i = 0; i < outbox->count; i++) {
        tl_outbox_entry *entry = &outbox->entries[i];
        if (entry->stage != SENT || !entry->action->enclosed)
            continue;
        size += entry->enclosure.len;
        if (++count > TL_WINDOW_COUNT || size > TL_WINDOW_BYTES)
            return;
        if (!entry->enclosure.data)
            continue;
        Tl__Enclosure enclosure = TL__ENCLOSURE__INIT;
        TL_PUT(enclosure, action, entry->action->number);
        TL_PUT(enclosure, epoch, epoch);
        enclosure.has_content = true;
        enclosure.content = entry->enclosure;
        TL_SEND_TO_SERVER(link, ENCLOSURE, enclosure, &enclosure);
        free(entry->enclosure.data);
        entry->enclosure.data = NULL;
    }
}

void tl_outbox_send(tl_outbox *outbox, const tl_link *link, Tl__Input input)
{
    for (size_t i = outbox->count; i > 0 && outbox->entries[i - 1].stage == UNSENT; i--) {
        TL_PUT(*outbox->entries[i - 1].action, tick, input.tick);
        outbox->entries[i - 1].stage = SENT;
        outbox->repeating = true;
    }
    outbox->unsent = false;
    send_enclosures(outbox, link, input.epoch);

    /* A step waits for its actions, and their receipts for the step. So each sending goes on where the last stopped. */
    TL_PUT(input, after, input.step ? outbox->last_repeated : 0);
    outbox->last_repeated = 0;
    Tl__Action *actions[MAX_ACTIONS_A_DATAGRAM];
    input.actions = actions;
    size_t next = 0;
    for (int datagram = 0; datagram < MAX_DATAGRAMS; datagram++) {
        next = fill_input(outbox, next, &input);
        tl_link_send(link, TL_CHANNEL_STATE, &input.base);
        if (next == outbox->count)
            return;
        if (input.n_actions > 0)
            TL_PUT(input, after, actions[input.n_actions - 1]->number);
        input.n_actions = input.n_acknowledgments = 0;
    }
    outbox->last_repeated = input.after;
}

/* Hearing back */

void tl_outbox_note_receipt(tl_outbox *outbox, const Tl__Receipt *receipt)
{
    for (size_t i = 0; i < outbox->count && outbox->entries[i].action->number <= receipt->action; i++) {
        tl_outbox_entry *entry = &outbox->entries[i];
        if (entry->stage != SENT)
            continue;
        entry->stage = HANDLED;
        entry->applied_at = receipt->tick;
        entry->outcomes = receipt->outcomes;
    }
}

/* An outcome from before a reset can trail the Welcome, which is on another channel. */
static bool is_abandoned(const tl_outbox *outbox, uint64_t action)
{
    return action <= outbox->last_abandoned;
}

void tl_outbox_note_spawn(tl_outbox *outbox, const Tl__Spawned *spawned)
{
    if (is_abandoned(outbox, spawned->action))
        return;
    outbox->outcomes++;
    for (size_t i = 0; i < outbox->count && outbox->entries[i].action->number <= spawned->action; i++) {
        if (outbox->entries[i].action->number == spawned->action) {
            outbox->entries[i].first_id = spawned->first_id;
            outbox->entries[i].body_count = spawned->count;
        }
    }
}

void tl_outbox_note_refusal(tl_outbox *outbox, const Tl__Refusal *refusal, tl_event_queue *events)
{
    if (is_abandoned(outbox, refusal->action))
        return;
    outbox->outcomes++;
    if (refusal->action == outbox->last_refused)
        return; /* Another command of the same action. */
    outbox->last_refused = refusal->action;
    for (size_t i = 0; i < outbox->count; i++)
        if (outbox->entries[i].action->number == refusal->action)
            outbox->entries[i].stage = OVER;
    drop_what_is_over(outbox);
    tl_events_refuse(events, refusal->action, refusal->reason, refusal->key);
}

void tl_outbox_report(tl_outbox *outbox, uint64_t tick, tl_event_queue *events)
{
    for (size_t i = 0; i < outbox->count; i++) {
        tl_outbox_entry *entry = &outbox->entries[i];
        uint64_t number = entry->action->number, end = entry->applied_at + entry->ticks;
        if (entry->stage == HANDLED && entry->outcomes <= outbox->outcomes) {
            tl_events_push(events, (tl_client_event){.kind = TL_CLIENT_APPLIED,
                                                     .tick = entry->applied_at,
                                                     .input = number,
                                                     .first_id = entry->first_id,
                                                     .count = entry->body_count});
            entry->stage = RUNNING;
        }
        if (entry->stage == RUNNING && end <= tick) {
            tl_events_push(events, (tl_client_event){.kind = TL_CLIENT_FINISHED, .tick = end, .input = number});
            entry->stage = OVER;
        }
    }
    drop_what_is_over(outbox);
}
