/* The commands that end a hold. */
#ifndef TL_WIRE_HOLD_H
#define TL_WIRE_HOLD_H

#include <stdbool.h>

#include "command.pb-c.h"
#include "proto/memory.h"

/* How many numbers the command sets, and so takes from a hold. 0 unless it is a throttle or a gimbal. */
size_t tl_setting_width(const Tl__Command *command);

/* A throttle or a gimbal for the same thruster, in the pool. It borrows the names and the values. */
Tl__Command *tl_command_with_values(const Tl__Command *command, const double *values, tl_pool *pool);

/* Whether both are throttles, or both gimbals, of one thruster. */
bool tl_sets_same_thruster(const Tl__Command *a, const Tl__Command *b);

#endif
