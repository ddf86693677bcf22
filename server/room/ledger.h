/* The properties of the room, its players and its bodies, and what the present step has done to them. */
#ifndef TL_ROOM_LEDGER_H
#define TL_ROOM_LEDGER_H

#include "room/game.h"
#include "values.h"

typedef struct tl_sheet_entry {
    char *name;
    char *value; /* NULL from its removal to the end of the step. */
    bool changed;
} tl_sheet_entry;

typedef struct tl_sheet {
    tl_subject subject;
    tl_sheet_entry *entries; /* By name. */
    size_t count, capacity;
    uint32_t group, old_group; /* Of its body, now and before the step. */
    bool changed, is_new, gone;
} tl_sheet;

/* Zero is empty. */
typedef struct tl_ledger {
    tl_sheet **all; /* The room's, then the bodies' and the players' by rising id. None is gone. */
    size_t count, capacity;
    tl_sheet **changed; /* In the order of their first changes. */
    size_t changed_count, changed_capacity;
    size_t bytes;
} tl_ledger;

void tl_ledger_free(tl_ledger *ledger);

/* Forgets what has changed, as a step begins. */
void tl_ledger_settle(tl_ledger *ledger);

/* NULL if the subject has none. */
tl_sheet *tl_ledger_find(const tl_ledger *ledger, tl_subject subject);

/* Marks the subject's sheet as changed, and opens one if need be. */
tl_sheet *tl_ledger_touch(tl_ledger *ledger, tl_subject subject, uint32_t group);

void tl_ledger_remove(tl_ledger *ledger, tl_subject subject);

/* Checks the name and the value, which may be NULL, and copies them. */
bool tl_ledger_put(tl_ledger *ledger, tl_subject subject, uint32_t group, const char *name, const Tl__FreeForm *value,
                   tl_error *error);

/* The changed sheets, but for those of bodies that had no property left, which a restored room lacks. */
size_t tl_ledger_count_changes(const tl_ledger *ledger);

uint64_t tl_ledger_hash(const tl_ledger *ledger, uint64_t seed);

#endif
