/* A room's players and properties, and how it ends. */
#ifndef TL_ROOM_GAME_H
#define TL_ROOM_GAME_H

#include "room/room.h"

/* The limits on JSON are bytes of its text. */
enum {
    TL_MAX_PROPERTIES = 64, /* Of the room, of one player or of one body. */
    TL_MAX_PROPERTY_BYTES = 4 << 10,
    TL_MAX_VALUE_DEPTH = 32,
    TL_MAX_ALL_PROPERTY_BYTES = 1 << 20,
    TL_MAX_MESSAGE_BYTES = 16 << 10, /* Of its data, and likewise of claims and of a result. */
    TL_MAX_TOLD_BYTES = 1 << 20,     /* In one tick. */
};

typedef struct tl_player {
    tl_player_id id;
    char *name; /* No two have the same, visitors aside. */
    Tl__Role role;
    bool visitor, anonymous;
    char *claims;         /* JSON, or NULL. */
    const Tl__Seat *seat; /* NULL for none. */
    uint32_t seat_number; /* From 1. */
    uint32_t sight;       /* A bit for each group that it has been shown. */
    double lag;           /* The ticks by which its view was behind, when it last said. */
    bool away;
    uint64_t leaves_at; /* If it is still away by this world tick. */
    char *kicked_for;   /* Not NULL if it is about to be removed. */
    uint32_t *bodies;   /* The ids of its own, rising. */
    size_t body_count, body_capacity;
} tl_player;

typedef struct tl_player_name_text {
    char text[512];
} tl_player_name_text;

/* The name that a player has once it has joined so. One that is too long is cut, and still too long. */
tl_player_name_text tl_player_name(tl_player_id id, const Tl__Join *join);

/* How many players a scene seats. 0 if it has no seats. */
static inline uint32_t tl_seat_count(const Tl__Scene *scene)
{
    uint32_t count = 0;
    for (size_t i = 0; i < scene->n_seats; i++)
        count += scene->seats[i]->count;
    return count;
}

/* A player stays where it is until it leaves. These return NULL if there is none, and a visitor has no name here. */
const tl_player *tl_room_player(const tl_room *room, tl_player_id id);
const tl_player *tl_room_player_named(const tl_room *room, const char *name);

/* They count from 0 by rising id, visitors included. */
const tl_player *tl_room_player_at(const tl_room *room, size_t index);

/* The player whose own the body is, or NULL. */
const tl_player *tl_room_body_owner(const tl_room *room, uint32_t id);

/* 0 if no body has the name. */
uint32_t tl_room_body_named(const tl_room *room, const char *name);

/* The ticks in which the world has moved: all of them, but for pauses. */
uint64_t tl_room_world_tick(const tl_room *room);

bool tl_room_is_paused(const tl_room *room);

/* Whose properties. With neither, the room's. */
typedef struct tl_subject {
    tl_player_id player;
    uint32_t body;
} tl_subject;

/* The value as JSON, or NULL. It lasts until the next command. */
const char *tl_room_property(const tl_room *room, tl_subject subject, const char *name);

/* All of them as one JSON object, by name, in the pool. NULL if there are none. */
char *tl_room_properties(const tl_room *room, tl_subject subject, tl_pool *pool);

/* NULL while the room goes on. Once it has ended, a step changes nothing. */
const Tl__Ending *tl_room_ending(const tl_room *room);

#endif
