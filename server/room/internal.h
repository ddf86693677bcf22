#ifndef TL_ROOM_INTERNAL_H
#define TL_ROOM_INTERNAL_H

#include "players.h"
#include "room/room.h"
#include "timeline.h"

struct tl_room {
    const Tl__Scene *scene;
    uint64_t tick;
    tl_model *model;
    tl_timeline timeline;
    tl_players players;

    tl_id_range *spawned; /* By each input of the last step. */
    size_t spawned_capacity;

    Tl__Event *events; /* Of the last step. */
    size_t event_count, event_capacity;
    tl_pool event_text;
};

#endif
