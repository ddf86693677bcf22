/* What the client knows of the players, of properties and of pauses. */
#ifndef TL_CLIENT_SHEETS_H
#define TL_CLIENT_SHEETS_H

#include "events.h"
#include "mirror.h"
#include "properties.h"
#include "proto/fields.h"

/* The room, a player or a body. */
typedef struct tl_holder {
    uint64_t key;            /* From one of the functions below. */
    Tl__PlayerState *player; /* NULL unless it is one. */
    tl_held_properties properties;
} tl_holder;

typedef struct tl_holders {
    tl_holder *items; /* By key, so the players come first. */
    size_t count, capacity, player_count;
} tl_holders;

/* How the world's time passes from `tick` on. */
typedef struct tl_tempo {
    uint64_t tick;
    double ticks_run; /* By then. */
    bool paused;
} tl_tempo;

/* Zero is the start. */
typedef struct tl_sheets {
    tl_holders holders;
    tl_mirror_list run; /* Of Sheets that wait for the last of them. */
    tl_tempo tempo, earlier_tempo;
} tl_sheets;

static inline uint64_t tl_player_key(uint32_t id)
{
    return id;
}

/* With 0, the room's. */
static inline uint64_t tl_body_key(uint32_t id)
{
    return UINT64_C(1) << 32 | id;
}

/* A role of a newer server counts as the least. */
static inline tl_client_role tl_role_of(Tl__Role role)
{
    return (tl_client_role)(TL_CLIENT_SPECTATOR + tl_enum_known(&tl__role__descriptor, (int)role, TL__ROLE__SPECTATOR));
}

/* Takes over the message, and returns true if it ends a run. Changes are events once the mirror is whole. */
bool tl_sheets_receive(tl_sheets *sheets, Tl__Sheets *message, const tl_mirror *mirror, tl_event_queue *events);

/* NULL if there is none. */
const tl_holder *tl_sheets_find(const tl_sheets *sheets, uint64_t key);

/* The ticks up to this one in which the world did not stand still. */
double tl_sheets_ticks_run(const tl_sheets *sheets, uint64_t tick);

void tl_sheets_free(tl_sheets *sheets);

#endif
