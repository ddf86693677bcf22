#include "ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/json.h"
#include "proto/text.h"

static uint64_t key_of(tl_subject subject)
{
    return (uint64_t)subject.player << 32 | subject.body;
}

static size_t bytes_of(const char *name, const char *value)
{
    return value ? strlen(name) + strlen(value) : 0;
}

static void free_sheet(tl_sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++) {
        free(sheet->entries[i].name);
        free(sheet->entries[i].value);
    }
    free(sheet->entries);
    free(sheet);
}

static void settle_sheet(tl_sheet *sheet)
{
    size_t kept = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        sheet->entries[i].changed = false;
        if (sheet->entries[i].value)
            sheet->entries[kept++] = sheet->entries[i];
        else
            free(sheet->entries[i].name);
    }
    sheet->count = kept;
    sheet->old_group = sheet->group;
    sheet->changed = sheet->is_new = false;
}

void tl_ledger_settle(tl_ledger *ledger)
{
    for (size_t i = 0; i < ledger->changed_count; i++)
        (ledger->changed[i]->gone ? free_sheet : settle_sheet)(ledger->changed[i]);
    ledger->changed_count = 0;
}

void tl_ledger_free(tl_ledger *ledger)
{
    tl_ledger_settle(ledger);
    for (size_t i = 0; i < ledger->count; i++)
        free_sheet(ledger->all[i]);
    free(ledger->all);
    free(ledger->changed);
}

/* Where the subject's sheet is, or would go. */
static size_t place_of(const tl_ledger *ledger, tl_subject subject)
{
    size_t low = 0;
    for (size_t high = ledger->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (key_of(ledger->all[middle]->subject) < key_of(subject))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tl_sheet *tl_ledger_find(const tl_ledger *ledger, tl_subject subject)
{
    size_t place = place_of(ledger, subject);
    return place < ledger->count && key_of(ledger->all[place]->subject) == key_of(subject) ? ledger->all[place] : NULL;
}

static tl_sheet *open_sheet(tl_ledger *ledger, tl_subject subject)
{
    size_t place = place_of(ledger, subject);
    ledger->all = tl_reserve(ledger->all, &ledger->capacity, ledger->count + 1, sizeof(tl_sheet *));
    memmove(ledger->all + place + 1, ledger->all + place, (ledger->count++ - place) * sizeof(tl_sheet *));
    tl_sheet *sheet = ledger->all[place] = tl_allocate(1, sizeof *sheet);
    *sheet = (tl_sheet){.subject = subject, .is_new = true};
    return sheet;
}

tl_sheet *tl_ledger_touch(tl_ledger *ledger, tl_subject subject, uint32_t group)
{
    tl_sheet *sheet = tl_ledger_find(ledger, subject);
    sheet = sheet ? sheet : open_sheet(ledger, subject);
    sheet->group = group;
    if (!sheet->changed) {
        ledger->changed =
            tl_reserve(ledger->changed, &ledger->changed_capacity, ledger->changed_count + 1, sizeof(tl_sheet *));
        ledger->changed[ledger->changed_count++] = sheet;
    }
    sheet->changed = true;
    return sheet;
}

void tl_ledger_remove(tl_ledger *ledger, tl_subject subject)
{
    tl_sheet *sheet = tl_ledger_find(ledger, subject);
    if (!sheet)
        return;
    tl_ledger_touch(ledger, subject, sheet->group)->gone = true;
    for (size_t i = 0; i < sheet->count; i++)
        ledger->bytes -= bytes_of(sheet->entries[i].name, sheet->entries[i].value);
    size_t place = place_of(ledger, subject);
    memmove(ledger->all + place, ledger->all + place + 1, (--ledger->count - place) * sizeof(tl_sheet *));
}

/* Entries */

static tl_sheet_entry *find_entry(const tl_sheet *sheet, const char *name)
{
    for (size_t i = 0; sheet && i < sheet->count; i++)
        if (strcmp(sheet->entries[i].name, name) == 0)
            return &sheet->entries[i];
    return NULL;
}

static tl_sheet_entry *add_entry(tl_sheet *sheet, const char *name)
{
    sheet->entries = tl_reserve(sheet->entries, &sheet->capacity, sheet->count + 1, sizeof *sheet->entries);
    tl_sheet_entry *entry = sheet->entries + sheet->count++;
    for (; entry > sheet->entries && strcmp(entry[-1].name, name) > 0; entry--)
        *entry = entry[-1];
    *entry = (tl_sheet_entry){.name = tl_copy_text(name)};
    return entry;
}

/* Those that this step has removed still take a place, so that a sheet's news is bounded too. */
static bool is_full(const tl_sheet *sheet)
{
    size_t count = 0;
    for (size_t i = 0; sheet && i < sheet->count; i++)
        count += sheet->entries[i].value != NULL;
    return count == TL_MAX_PROPERTIES || (sheet && sheet->count == 4 * (size_t)TL_MAX_PROPERTIES);
}

bool tl_ledger_put(tl_ledger *ledger, tl_subject subject, uint32_t group, const char *name, const Tl__FreeForm *value,
                   tl_error *error)
{
    if (!tl_check_label(name, error))
        return false;
    tl_sheet *sheet = tl_ledger_find(ledger, subject);
    tl_sheet_entry *entry = find_entry(sheet, name);
    const char *before = entry ? entry->value : NULL, *after = tl_json_of(value);
    if (before && after ? strcmp(before, after) == 0 : before == after)
        return true;
    if (!tl_check_value("value", value, TL_MAX_PROPERTY_BYTES, error))
        return false;
    if (!before && is_full(sheet))
        return tl_fail(error, "a room, a player or a body has at most %d properties", TL_MAX_PROPERTIES);
    size_t bytes = ledger->bytes - bytes_of(name, before) + bytes_of(name, after);
    if (bytes > TL_MAX_ALL_PROPERTY_BYTES)
        return tl_fail(error, "a room's properties take at most %d KiB in all", TL_MAX_ALL_PROPERTY_BYTES >> 10);

    sheet = tl_ledger_touch(ledger, subject, group);
    entry = entry ? entry : add_entry(sheet, name);
    free(entry->value);
    entry->value = tl_copy_text(after);
    entry->changed = true;
    ledger->bytes = bytes;
    return true;
}

size_t tl_ledger_count_changes(const tl_ledger *ledger)
{
    size_t count = 0;
    for (size_t i = 0; i < ledger->changed_count; i++)
        count += ledger->changed[i]->subject.player || ledger->changed[i]->count > 0;
    return count;
}

uint64_t tl_ledger_hash(const tl_ledger *ledger, uint64_t seed)
{
    for (size_t i = 0; i < ledger->count; i++) {
        const tl_sheet *sheet = ledger->all[i];
        for (const tl_sheet_entry *entry = sheet->entries; entry < sheet->entries + sheet->count; entry++)
            if (entry->value)
                seed = tl_hash_text(entry->value, tl_hash_text(entry->name, seed ^ key_of(sheet->subject)));
    }
    return seed;
}

/* Reading */

const char *tl_room_property(const tl_room *room, tl_subject subject, const char *name)
{
    const tl_sheet_entry *entry = find_entry(tl_ledger_find(&room->ledger, subject), name);
    return entry ? entry->value : NULL;
}

static size_t print_entries(tl_writer *out, const tl_sheet *sheet)
{
    size_t count = 0;
    for (const tl_sheet_entry *entry = sheet->entries; entry < sheet->entries + sheet->count; entry++) {
        if (!entry->value)
            continue;
        tl_write_text(out, count++ ? ", " : "{");
        tl_json_write_string(out, entry->name);
        tl_write_text(out, ": ");
        tl_write_text(out, entry->value);
    }
    tl_write_text(out, "}");
    return count;
}

char *tl_room_properties(const tl_room *room, tl_subject subject, tl_pool *pool)
{
    const tl_sheet *sheet = tl_ledger_find(&room->ledger, subject);
    if (!sheet)
        return NULL;
    tl_writer text = {0};
    size_t count = print_entries(&text, sheet);
    char *object = tl_writer_finish(&text, pool);
    return count ? object : NULL;
}
