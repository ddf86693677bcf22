/* What a room asks of whatever runs its rules, and what it offers in return.
 *
 * A step calls, in this order: START if it is the first; EVENT for each contact and sensor event of the step before;
 * JOIN, LEAVE and MESSAGE as the timeline's commands and the inputs come; and TICK, just before the world moves. In a
 * pause there is no TICK. No hook runs inside another. */
#ifndef TL_ROOM_HOOKS_H
#define TL_ROOM_HOOKS_H

#include "room/game.h"

typedef struct tl_hook {
    enum { TL_HOOK_START, TL_HOOK_TICK, TL_HOOK_JOIN, TL_HOOK_LEAVE, TL_HOOK_EVENT, TL_HOOK_MESSAGE } kind;
    const tl_player *player; /* It has its seat and bodies in both JOIN and LEAVE. One who returns raises neither. */
    const Tl__Event *event;  /* Its bodies may have been removed since. */
    const Tl__Send *message; /* Its data, if any, is valid JSON. */
} tl_hook;

/* A room is used by one thread at a time, but not always the same. Each error is whole in its message. */
typedef struct tl_rules_engine {
    /* Loads the scene's rules, and issues no command. `saved` is NULL at tick 0. Returns NULL on failure. */
    void *(*open)(tl_room *room, const ProtobufCBinaryData *saved, tl_error *error);
    void (*close)(void *rules);

    /* A failure ends the room. */
    bool (*call)(void *rules, const tl_hook *hook, tl_error *error);

    /* These two cover all that decides what the rules will do, and change none of it. */
    bool (*save)(void *rules, tl_pool *pool, ProtobufCBinaryData *saved, tl_error *error);
    uint64_t (*hash)(void *rules, uint64_t seed);
} tl_rules_engine;

/* Within a hook: carries out a command of the rules at once. A refused one changes nothing. A player who is kicked
 * leaves when the hook has returned. */
bool tl_room_obey(tl_room *room, const Tl__Command *command, tl_error *error);

/* Within a hook: raises a LOG event. */
void tl_room_log(tl_room *room, const char *text);

#endif
