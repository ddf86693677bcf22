/* How a client flies. It never looks at the world, so a thin client flies as well as any. */
#ifndef TL_LOAD_PATTERN_H
#define TL_LOAD_PATTERN_H

#include <stdbool.h>

#include "dice.h"
#include "wire/link.h"

enum { TL_FLOWN_THRUSTERS = 8 };

/* A body that a client can drive. */
typedef struct tl_craft {
    uint32_t id;
    char *name;
    double position[3];
    double mass; /* kg, roughly. */
    size_t thruster_count;
    char *thrusters[TL_FLOWN_THRUSTERS];
} tl_craft;

/* Set `dice`, and zero the rest. */
typedef struct tl_pattern {
    tl_dice dice;
    double time_left; /* Of the maneuver. */
    double throttles[TL_FLOWN_THRUSTERS];
    bool pushed; /* The next force undoes the last. */
    double heading;
} tl_pattern;

/* An action, and all that it points to but the craft's names. */
typedef struct tl_move {
    Tl__Action action;
    Tl__Command *list[TL_FLOWN_THRUSTERS];
    Tl__Command commands[TL_FLOWN_THRUSTERS];
    Tl__Throttle throttles[TL_FLOWN_THRUSTERS];
    Tl__Push push;
    double force[3];
} tl_move;

/* The controls for the next `seconds`: throttles if the craft has thrusters, and otherwise a force. Without a craft the
 * action is empty, and still earns a receipt. */
void tl_pattern_next(tl_pattern *pattern, const tl_craft *craft, double seconds, double tick_rate, tl_move *move);

#endif
