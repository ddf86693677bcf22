#include "sheets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

/* Holders */

/* Where the key is, or would be. */
static size_t place_of(const tl_holders *holders, uint64_t key)
{
    size_t low = 0, high = holders->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (holders->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static tl_holder *find(const tl_holders *holders, uint64_t key)
{
    size_t place = place_of(holders, key);
    return place < holders->count && holders->items[place].key == key ? &holders->items[place] : NULL;
}

const tl_holder *tl_sheets_find(const tl_sheets *sheets, uint64_t key)
{
    return find(&sheets->holders, key);
}

static tl_holder *insert(tl_holders *holders, uint64_t key)
{
    size_t place = place_of(holders, key);
    holders->items = tl_reserve(holders->items, &holders->capacity, holders->count + 1, sizeof *holders->items);
    tl_holder *holder = &holders->items[place];
    memmove(holder + 1, holder, (holders->count++ - place) * sizeof *holder);
    holders->player_count += key < tl_body_key(0);
    *holder = (tl_holder){.key = key};
    return holder;
}

static void free_holder(tl_holder *holder)
{
    tl__player_state__free_unpacked(holder->player, NULL);
    tl_held_free(&holder->properties);
}

static void discard(tl_holders *holders, tl_holder *holder)
{
    holders->player_count -= holder->player != NULL;
    free_holder(holder);
    memmove(holder, holder + 1, (size_t)(&holders->items[--holders->count] - holder) * sizeof *holder);
}

static void free_holders(tl_holders *holders)
{
    for (size_t i = 0; i < holders->count; i++)
        free_holder(&holders->items[i]);
    free(holders->items);
}

/* Telling of changes */

typedef struct herald {
    tl_event_queue *events; /* NULL to keep quiet. */
    const tl_mirror *mirror;
    uint64_t tick;
} herald;

static void announce(const herald *news, const tl_holder *holder, tl_client_event event)
{
    if (!news->events)
        return;
    event.tick = news->tick;
    if (holder->player) {
        event.player_id = holder->player->id;
        event.player = holder->player->name;
    } else {
        event.a_id = (uint32_t)holder->key;
        const Tl__Description *found = tl_mirror_description(news->mirror, tl_mirror_find_id(news->mirror, event.a_id));
        event.a = found ? found->body->name : NULL;
    }
    tl_events_push(news->events, event);
}

static void announce_property(const herald *news, const tl_holder *holder, const char *name, const char *json)
{
    announce(news, holder, (tl_client_event){.kind = TL_CLIENT_PROPERTY, .name = name, .data = json});
}

static bool same_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

/* `old` is NULL if the player has come or gone. */
static void announce_player(const herald *news, const tl_holder *holder, const Tl__PlayerState *old)
{
    const Tl__PlayerState *now = holder->player;
    if (!now)
        return;
    bool same = old && old->role == now->role && old->away == now->away && same_text(old->seat, now->seat) &&
                old->n_bodies == now->n_bodies;
    for (size_t i = 0; same && i < now->n_bodies; i++)
        same = old->bodies[i] == now->bodies[i];
    if (!same)
        announce(news, holder, (tl_client_event){.kind = TL_CLIENT_PLAYER_CHANGED});
}

/* Those of a player or a body go with it, without an event each. */
static void announce_removals(const herald *news, const tl_holder *old, const tl_holder *now)
{
    if (!now)
        announce_player(news, old, NULL);
    if (!now && old->key != tl_body_key(0))
        return;
    for (size_t i = 0; i < old->properties.count; i++)
        if (!now || !tl_held_get(&now->properties, old->properties.items[i].name))
            announce_property(news, old, old->properties.items[i].name, "null");
}

/* A reset repeats much that the client had, and only what differs is news. */
static void announce_differences(const herald *news, const tl_holders *before, const tl_holders *after)
{
    for (size_t i = 0; i < before->count; i++)
        announce_removals(news, &before->items[i], find(after, before->items[i].key));
    for (size_t i = 0; i < after->count; i++) {
        const tl_holder *now = &after->items[i], *old = find(before, now->key);
        announce_player(news, now, old ? old->player : NULL);
        for (size_t k = 0; k < now->properties.count; k++) {
            const tl_held_property *property = &now->properties.items[k];
            if (!old || !same_text(tl_held_get(&old->properties, property->name), property->json))
                announce_property(news, now, property->name, property->json);
        }
    }
}

/* Applying */

static void apply_properties(tl_holder *holder, const Tl__Sheet *sheet, const herald *news)
{
    tl_pool pool = {0};
    for (size_t i = 0; i < sheet->n_properties; i++) {
        const char *name = sheet->properties[i]->name, *json = tl_keep_json(sheet->properties[i]->value, &pool);
        if (name && tl_held_put(&holder->properties, name, strcmp(json, "null") == 0 ? NULL : json))
            announce_property(news, holder, name, json);
    }
    tl_pool_free(&pool);
}

static void apply_sheet(tl_holders *holders, Tl__Sheet *sheet, const herald *news)
{
    uint64_t key = sheet->player ? tl_player_key(sheet->player->id) : tl_body_key(sheet->body);
    tl_holder *holder = find(holders, key);
    if (sheet->gone && holder) {
        announce_removals(news, holder, NULL);
        discard(holders, holder);
    }
    if (sheet->gone)
        return;
    holder = holder ? holder : insert(holders, key);
    Tl__PlayerState *old = holder->player;
    holder->player = sheet->player;
    sheet->player = old; /* It is freed with the message. */
    announce_player(news, holder, old);
    apply_properties(holder, sheet, news);
}

static void apply_run(tl_holders *holders, const tl_mirror_list *run, const herald *news)
{
    for (size_t i = 0; i < run->count; i++) {
        const Tl__Sheets *message = run->items[i];
        for (size_t k = 0; k < message->n_sheets; k++)
            apply_sheet(holders, message->sheets[k], news);
    }
}

static void clear_run(tl_mirror_list *run)
{
    while (run->count > 0)
        tl__sheets__free_unpacked(run->items[--run->count], NULL);
}

/* Pauses */

static double ticks_run(const tl_tempo *tempo, uint64_t tick)
{
    return fmax(0, tempo->ticks_run + (tempo->paused ? 0 : (double)tick - (double)tempo->tick));
}

/* The news of a pause can overtake the snapshots from before it. */
double tl_sheets_ticks_run(const tl_sheets *sheets, uint64_t tick)
{
    return ticks_run(tick < sheets->tempo.tick ? &sheets->earlier_tempo : &sheets->tempo, tick);
}

static void note_tempo(tl_sheets *sheets, const Tl__Sheets *message, const herald *news)
{
    tl_tempo tempo = {message->tick, (double)message->tick - (double)message->still_ticks, message->paused};
    bool turns = tempo.paused != sheets->tempo.paused;
    if (!turns && tempo.ticks_run == ticks_run(&sheets->tempo, tempo.tick))
        return;
    sheets->earlier_tempo = news->events ? sheets->tempo : tempo;
    sheets->tempo = tempo;
    if (turns && news->events)
        tl_events_push(news->events, (tl_client_event){.kind = tempo.paused ? TL_CLIENT_PAUSED : TL_CLIENT_RESUMED,
                                                       .tick = tempo.tick});
}

bool tl_sheets_receive(tl_sheets *sheets, Tl__Sheets *message, const tl_mirror *mirror, tl_event_queue *events)
{
    if (message->reset)
        clear_run(&sheets->run);
    tl_mirror_list_add(&sheets->run, message);
    if (message->more)
        return false;

    herald news = {mirror->whole ? events : NULL, mirror, message->tick};
    if (((const Tl__Sheets *)sheets->run.items[0])->reset) {
        tl_holders before = sheets->holders;
        sheets->holders = (tl_holders){0};
        apply_run(&sheets->holders, &sheets->run, &(herald){0});
        announce_differences(&news, &before, &sheets->holders);
        free_holders(&before);
    } else {
        apply_run(&sheets->holders, &sheets->run, &news);
    }
    note_tempo(sheets, message, &news);
    clear_run(&sheets->run);
    return true;
}

void tl_sheets_free(tl_sheets *sheets)
{
    free_holders(&sheets->holders);
    clear_run(&sheets->run);
    free(sheets->run.items);
    *sheets = (tl_sheets){0};
}
