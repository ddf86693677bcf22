#include "wire/hold.h"

#include <string.h>

#include "proto/fields.h"

size_t tl_setting_width(const Tl__Command *command)
{
    if (command->action_case == TL__COMMAND__ACTION_THROTTLE)
        return 1;
    return command->action_case == TL__COMMAND__ACTION_GIMBAL ? 3 : 0;
}

Tl__Command *tl_command_with_values(const Tl__Command *command, const double *values, tl_pool *pool)
{
    Tl__Command *result = tl_pool_message(pool, &tl__command__descriptor);
    result->action_case = command->action_case;
    if (command->action_case == TL__COMMAND__ACTION_THROTTLE) {
        result->throttle = tl_pool_allocate(pool, 1, sizeof *result->throttle);
        *result->throttle = *command->throttle;
        TL_GIVE(*result->throttle, value, values[0]);
    } else {
        result->gimbal = tl_pool_allocate(pool, 1, sizeof *result->gimbal);
        *result->gimbal = *command->gimbal;
        result->gimbal->direction = (double *)values;
        result->gimbal->n_direction = 3;
    }
    return result;
}

static bool is_same_name(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool tl_sets_same_thruster(const Tl__Command *a, const Tl__Command *b)
{
    if (a->action_case != b->action_case)
        return false;
    if (a->action_case == TL__COMMAND__ACTION_GIMBAL)
        return is_same_name(a->gimbal->body, b->gimbal->body) && is_same_name(a->gimbal->thruster, b->gimbal->thruster);
    return a->action_case == TL__COMMAND__ACTION_THROTTLE && is_same_name(a->throttle->body, b->throttle->body) &&
           is_same_name(a->throttle->thruster, b->throttle->thruster);
}
