#include "outbox.h"

#include <stdlib.h>
#include <string.h>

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
    uint64_t applied_at, refusals; /* From its receipt. */
};

static void drop_what_is_over(tl_outbox *outbox)
{
    size_t kept = 0;
    outbox->repeating = false;
    for (size_t i = 0; i < outbox->count; i++) {
        outbox->repeating |= outbox->entries[i].stage == SENT;
        if (outbox->entries[i].stage == OVER)
            tl__action__free_unpacked(outbox->entries[i].action, NULL);
        else
            outbox->entries[kept++] = outbox->entries[i];
    }
    outbox->count = kept;
}

void tl_outbox_free(tl_outbox *outbox)
{
    for (size_t i = 0; i < outbox->count; i++)
        tl__action__free_unpacked(outbox->entries[i].action, NULL);
    free(outbox->entries);
    *outbox = (tl_outbox){.last_number = outbox->last_number};
}

/* Adding */

static bool sets_same_thrusters(const Tl__Action *a, const Tl__Action *b)
{
    if (a->n_commands != b->n_commands)
        return false;
    for (size_t i = 0; i < a->n_commands; i++) {
        const Tl__Command *left = a->commands[i], *right = b->commands[i];
        if (left->action_case != TL__COMMAND__ACTION_THROTTLE || right->action_case != TL__COMMAND__ACTION_THROTTLE ||
            strcmp(left->throttle->body, right->throttle->body) != 0 ||
            strcmp(left->throttle->thruster, right->throttle->thruster) != 0)
            return false;
    }
    return true;
}

/* While there is room, every throttle is repeated, so that each acts at its own tick despite a loss. Past one datagram,
 * the oldest of those that `newer` overrides give way. */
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

tl_client_input tl_outbox_add(tl_outbox *outbox, const Tl__Action *action, uint32_t ticks, tl_error *error)
{
    uint8_t packed[MAX_ACTION_SIZE];
    size_t size = tl__action__get_packed_size(action);
    if (size > sizeof packed)
        return tl_fail(error, "the input takes %zu bytes, and the limit is %d; split it", size, MAX_ACTION_SIZE);
    drop_overridden(outbox, action);
    if (outbox->count == MAX_ENTRIES)
        return tl_fail(error, "%d inputs are under way, which is the limit", MAX_ENTRIES);

    Tl__Action *copy = tl__action__unpack(NULL, tl__action__pack(action, packed), packed);
    outbox->last_number++;
    TL_PUT(*copy, number, outbox->last_number);
    outbox->entries = tl_reserve(outbox->entries, &outbox->capacity, outbox->count + 1, sizeof *outbox->entries);
    outbox->entries[outbox->count++] = (tl_outbox_entry){.action = copy, .ticks = ticks};
    outbox->unsent = true;
    return copy->number;
}

/* Sending */

/* Adds the actions from entry `next` on while they fit, and returns the first that did not. */
static size_t fill_input(const tl_outbox *outbox, size_t next, Tl__Input *input)
{
    size_t size = tl__input__get_packed_size(input);
    for (; next < outbox->count && input->n_actions < MAX_ACTIONS_A_DATAGRAM; next++) {
        if (outbox->entries[next].stage != SENT)
            continue;
        size += tl_nested_size(&outbox->entries[next].action->base);
        if (size > TL_MAX_PAYLOAD)
            break;
        input->actions[input->n_actions++] = outbox->entries[next].action;
    }
    return next;
}

void tl_outbox_send(tl_outbox *outbox, const tl_link *link, Tl__Input input)
{
    for (size_t i = outbox->count; i > 0 && outbox->entries[i - 1].stage == UNSENT; i--) {
        TL_PUT(*outbox->entries[i - 1].action, tick, input.tick);
        outbox->entries[i - 1].stage = SENT;
        outbox->repeating = true;
    }
    outbox->unsent = false;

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
        entry->refusals = receipt->refusals;
    }
}

void tl_outbox_note_refusal(tl_outbox *outbox, const Tl__Refusal *refusal, tl_event_queue *events)
{
    outbox->refusals++;
    if (refusal->action == outbox->last_refused)
        return; /* Another command of the same action. */
    outbox->last_refused = refusal->action;
    for (size_t i = 0; i < outbox->count; i++)
        if (outbox->entries[i].action->number == refusal->action)
            outbox->entries[i].stage = OVER;
    drop_what_is_over(outbox);
    tl_events_push(events,
                   (tl_client_event){.kind = TL_CLIENT_REFUSED, .input = refusal->action, .text = refusal->reason});
}

void tl_outbox_report(tl_outbox *outbox, uint64_t tick, tl_event_queue *events)
{
    for (size_t i = 0; i < outbox->count; i++) {
        tl_outbox_entry *entry = &outbox->entries[i];
        uint64_t number = entry->action->number, end = entry->applied_at + entry->ticks;
        if (entry->stage == HANDLED && entry->refusals <= outbox->refusals) {
            tl_events_push(events,
                           (tl_client_event){.kind = TL_CLIENT_APPLIED, .tick = entry->applied_at, .input = number});
            entry->stage = RUNNING;
        }
        if (entry->stage == RUNNING && end <= tick) {
            tl_events_push(events, (tl_client_event){.kind = TL_CLIENT_FINISHED, .tick = end, .input = number});
            entry->stage = OVER;
        }
    }
    drop_what_is_over(outbox);
}
