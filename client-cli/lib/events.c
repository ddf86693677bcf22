#include "events.h"

#include <stdlib.h>
#include <string.h>

const char *tl_events_keep(tl_event_queue *queue, const char *text)
{
    return text ? tl_pool_copy_text(&queue->pool, text, strlen(text)) : "";
}

void tl_events_push(tl_event_queue *queue, tl_client_event event)
{
    event.text = tl_events_keep(queue, event.text);
    event.a = tl_events_keep(queue, event.a);
    event.b = tl_events_keep(queue, event.b);
    event.joint = tl_events_keep(queue, event.joint);
    event.mechanism = tl_events_keep(queue, event.mechanism);
    event.reason = tl_events_keep(queue, event.reason);
    event.key = tl_events_keep(queue, event.key);
    event.name = tl_events_keep(queue, event.name);
    event.data = tl_events_keep(queue, event.data);
    event.player = tl_events_keep(queue, event.player);
    queue->events = tl_reserve(queue->events, &queue->capacity, queue->count + 1, sizeof event);
    queue->events[queue->count++] = event;
}

void tl_events_refuse(tl_event_queue *queue, tl_client_input input, const char *reason, const char *key)
{
    tl_events_push(queue, (tl_client_event){.kind = TL_CLIENT_REFUSED, .input = input, .text = reason, .key = key});
}

void tl_events_push_snapshot(tl_event_queue *queue, uint64_t tick)
{
    if (queue->next == queue->count || queue->events[queue->next].kind != TL_CLIENT_SNAPSHOT) {
        tl_events_push(queue, (tl_client_event){.kind = TL_CLIENT_SNAPSHOT});
        tl_client_event *first = &queue->events[queue->next], snapshot = queue->events[queue->count - 1];
        memmove(first + 1, first, (queue->count - 1 - queue->next) * sizeof *first);
        *first = snapshot;
    }
    queue->events[queue->next].tick = tick;
}

void tl_events_drop_snapshot(tl_event_queue *queue)
{
    if (queue->next < queue->count && queue->events[queue->next].kind == TL_CLIENT_SNAPSHOT)
        queue->next++;
}

void tl_events_move(tl_event_queue *from, tl_event_queue *to)
{
    for (tl_client_event event; tl_events_pop(from, &event);)
        tl_events_push(to, event);
}

bool tl_events_pop(tl_event_queue *queue, tl_client_event *event)
{
    if (queue->next < queue->count) {
        *event = queue->events[queue->next++];
        return true;
    }
    queue->next = queue->count = 0;
    tl_pool_free(&queue->pool);
    return false;
}

void tl_events_free(tl_event_queue *queue)
{
    tl_pool_free(&queue->pool);
    free(queue->events);
}
