#include "pattern.h"

#include <math.h>

#include "outbox.h"
#include "proto/fields.h"

static const double shortest_maneuver = 1, longest_maneuver = 4; /* s */
static const double steering = 0.3, wobble = 0.05;               /* Of full throttle. */
static const double push_acceleration = 8;                       /* m/s², enough to slide a crate. */
static const double longest_push = 0.5;                          /* s */

static void start_maneuver(tl_pattern *pattern)
{
    pattern->time_left = tl_roll(&pattern->dice, shortest_maneuver, longest_maneuver);
    double cruise = tl_roll(&pattern->dice, 0.5, 1);
    for (size_t i = 0; i < TL_FLOWN_THRUSTERS; i++)
        pattern->throttles[i] = cruise + tl_roll(&pattern->dice, -steering, steering);
}

static void add_command(tl_move *move, Tl__Command command)
{
    size_t index = move->action.n_commands++;
    move->commands[index] = command;
    move->list[index] = &move->commands[index];
}

static void set_throttles(tl_pattern *pattern, const tl_craft *craft, double seconds, tl_move *move)
{
    if (pattern->time_left <= 0)
        start_maneuver(pattern);
    pattern->time_left -= seconds;
    for (size_t i = 0; i < craft->thruster_count; i++) {
        Tl__Throttle *throttle = &move->throttles[i];
        tl__throttle__init(throttle);
        throttle->body = craft->name;
        throttle->thruster = craft->thrusters[i];
        double value = pattern->throttles[i] + tl_roll(&pattern->dice, -wobble, wobble);
        TL_GIVE(*throttle, value, fmin(value, 1));
        add_command(move, TL_COMMAND_OF(THROTTLE, throttle, throttle));
    }
}

/* Forces come in opposite pairs, so that a body without drag does not run away. */
static void push(tl_pattern *pattern, const tl_craft *craft, double ticks, tl_move *move)
{
    pattern->heading = pattern->pushed ? pattern->heading + M_PI : tl_roll(&pattern->dice, 0, 2 * M_PI);
    pattern->pushed = !pattern->pushed;
    move->force[0] = craft->mass * push_acceleration * sin(pattern->heading);
    move->force[1] = 0;
    move->force[2] = craft->mass * push_acceleration * cos(pattern->heading);
    tl__push__init(&move->push);
    move->push.body = craft->name;
    move->push.world = move->force;
    move->push.n_world = 3;
    TL_PUT(move->push, ticks, (uint32_t)fmax(1, ticks));
    add_command(move, TL_COMMAND_OF(FORCE, force, &move->push));
}

void tl_pattern_next(tl_pattern *pattern, const tl_craft *craft, double seconds, double tick_rate, tl_move *move)
{
    tl__action__init(&move->action);
    move->action.commands = move->list;
    if (craft && craft->thruster_count > 0)
        set_throttles(pattern, craft, seconds, move);
    else if (craft)
        push(pattern, craft, fmin(seconds, longest_push) * tick_rate, move);
}
