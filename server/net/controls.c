#include "controls.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

/* While a client leaves this much unconfirmed, it gets no chance to earn more refusals. */
enum { MAX_BACKLOG = 512 << 10 };

static const double silence_seconds = 1;
static const double horizon_seconds = 2; /* How far from the present an action may be stamped. */

static const Tl__Release release = TL__RELEASE__INIT;
static const Tl__Command release_command = {
    .base = PROTOBUF_C_MESSAGE_INIT(&tl__command__descriptor),
    .action_case = TL__COMMAND__ACTION_RELEASE,
    .release = (Tl__Release *)&release,
};

tl_controls tl_controls_make(tl_link link, double rate, uint64_t tick)
{
    return (tl_controls){.link = link, .rate = rate, .last_heard = tick, .receipt = TL__RECEIPT__INIT};
}

static void drop_setting(tl_controls *controls, size_t index)
{
    tl__command__free_unpacked(controls->settings[index].command, NULL);
    controls->settings[index] = controls->settings[--controls->setting_count];
}

static void drop_all_settings(tl_controls *controls)
{
    while (controls->setting_count > 0)
        drop_setting(controls, 0);
}

static void drop_actions(tl_controls *controls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tl__action__free_unpacked(controls->waiting[i], NULL);
    controls->waiting_count -= count;
    for (size_t i = 0; i < controls->waiting_count; i++)
        controls->waiting[i] = controls->waiting[i + count];
}

void tl_controls_free(tl_controls *controls)
{
    drop_actions(controls, controls->waiting_count);
    drop_all_settings(controls);
    free(controls->settings);
    free(controls->orders);
}

void tl_controls_receive(tl_controls *controls, Tl__Input *input, uint64_t tick)
{
    controls->last_heard = tick;
    controls->receipt_wanted |= input->n_actions > 0;
    if (input->after > controls->last_received || controls->link.backlog(controls->link.peer) > MAX_BACKLOG)
        return;
    for (size_t i = 0; i < input->n_actions && controls->waiting_count < TL_MAX_WAITING_ACTIONS; i++) {
        if (input->actions[i]->number <= controls->last_received)
            continue;
        controls->last_received = input->actions[i]->number;
        controls->waiting[controls->waiting_count++] = input->actions[i];
        input->actions[i] = NULL;
    }
}

/* Telling the client */

static void send_refusal(tl_controls *controls, uint64_t action, const char *reason)
{
    Tl__Refusal refusal = TL__REFUSAL__INIT;
    TL_PUT(refusal, action, action);
    refusal.reason = (char *)reason;
    TL_SEND_TO_CLIENT(&controls->link, TL_CHANNEL_CONTROL, REFUSAL, refusal, &refusal);
    TL_PUT(controls->receipt, refusals, controls->receipt.refusals + 1);
}

void tl_controls_refuse(tl_controls *controls, size_t order_index, const char *reason)
{
    tl_order *order = &controls->orders[order_index];
    order->refused = true;
    if (order->action)
        send_refusal(controls, order->action, reason);
}

/* Before the step */

static void add_order(tl_controls *controls, tl_order order)
{
    controls->orders =
        tl_reserve(controls->orders, &controls->order_capacity, controls->order_count + 1, sizeof *controls->orders);
    controls->orders[controls->order_count++] = order;
}

static void release_if_silent(tl_controls *controls, bool silent)
{
    if (!silent || !controls->holding)
        return;
    add_order(controls, (tl_order){.command = &release_command});
    controls->holding = false;
    controls->released = true;
    Tl__Released notice = TL__RELEASED__INIT;
    TL_SEND_TO_CLIENT(&controls->link, TL_CHANNEL_CONTROL, RELEASED, released, &notice);
}

static void continue_settings(tl_controls *controls, uint64_t tick, bool resuming)
{
    for (size_t i = 0; i < controls->setting_count; i++) {
        tl_setting *setting = &controls->settings[i];
        bool ending = setting->until <= tick;
        if (ending)
            setting->command->throttle->value = setting->then;
        if (ending ? !controls->released : resuming)
            add_order(controls, (tl_order){.command = setting->command, .action = setting->action});
    }
}

static bool is_players_command(const Tl__Command *command)
{
    return command->action_case != TL__COMMAND__ACTION__NOT_SET && command->action_case != TL__COMMAND__ACTION_JOIN &&
           command->action_case != TL__COMMAND__ACTION_LEAVE;
}

static tl_setting *find_setting(const tl_controls *controls, const Tl__Throttle *throttle)
{
    for (size_t i = 0; i < controls->setting_count && throttle->body && throttle->thruster; i++) {
        const Tl__Throttle *other = controls->settings[i].command->throttle;
        if (strcmp(other->thruster, throttle->thruster) == 0 && strcmp(other->body, throttle->body) == 0)
            return &controls->settings[i];
    }
    return NULL;
}

/* What the room's validator cannot know. `lead` is how far ahead of the present the action is stamped. */
static bool check_action(const tl_controls *controls, const Tl__Action *action, double lead, tl_error *error)
{
    double horizon = horizon_seconds * controls->rate + 2;
    if (lead > horizon)
        return tl_fail(error, "the input is for tick %" PRIu64 ", which is too far ahead", action->tick);
    if (action->hold && (action->hold->ticks == 0 || action->hold->n_then != action->n_commands))
        return tl_fail(error, "a hold needs at least one tick, and a final value for each command");
    for (size_t i = 0; i < action->n_commands; i++) {
        const Tl__Command *command = action->commands[i];
        if (!is_players_command(command))
            return tl_fail(error, "the input has a command that this server does not take from a client");
        /* A late throttle is still what the player wants. A late push is not. */
        bool is_push =
            command->action_case == TL__COMMAND__ACTION_FORCE || command->action_case == TL__COMMAND__ACTION_IMPULSE;
        if (is_push && lead < -horizon)
            return tl_fail(error, "the input is for tick %" PRIu64 ", which is too long ago", action->tick);
        if (command->action_case == TL__COMMAND__ACTION_THROTTLE && controls->setting_count >= TL_MAX_THROTTLES &&
            !find_setting(controls, command->throttle))
            return tl_fail(error, "a player can set at most %d thrusters; release some", TL_MAX_THROTTLES);
    }
    return true;
}

static void start_due_actions(tl_controls *controls, uint64_t tick)
{
    size_t limit = controls->order_count + TL_MAX_COMMANDS_A_TICK;
    while (controls->started_count < controls->waiting_count && controls->order_count < limit) {
        Tl__Action *action = controls->waiting[controls->started_count];
        tl_error error;
        if (!check_action(controls, action, (double)action->tick - (double)tick, &error)) {
            send_refusal(controls, action->number, error.message);
        } else if (action->tick > tick) {
            return;
        } else {
            for (size_t i = 0; i < action->n_commands; i++)
                add_order(controls, (tl_order){action->commands[i], action->number, action, i, false});
            controls->holding = true;
        }
        controls->started_count++;
    }
}

void tl_controls_gather(tl_controls *controls, uint64_t tick)
{
    bool silent = (double)(tick - controls->last_heard) >= silence_seconds * controls->rate;
    bool resuming = controls->released && !silent;
    release_if_silent(controls, silent);
    continue_settings(controls, tick, resuming);
    if (resuming) {
        controls->released = false;
        controls->holding = true;
    }
    start_due_actions(controls, tick);
}

/* After the step */

static void keep_setting(tl_controls *controls, const tl_order *order, uint64_t tick)
{
    const Tl__Hold *hold = order->source->hold;
    tl_setting *setting = find_setting(controls, order->command->throttle);
    if (setting)
        drop_setting(controls, (size_t)(setting - controls->settings));
    controls->settings = tl_reserve(controls->settings, &controls->setting_capacity, controls->setting_count + 1,
                                    sizeof *controls->settings);
    controls->settings[controls->setting_count++] = (tl_setting){
        .command = order->source->commands[order->index],
        .action = order->action,
        .until = hold ? tick + hold->ticks : UINT64_MAX,
        .then = hold ? hold->then[order->index] : 0,
    };
    order->source->commands[order->index] = NULL;
}

/* A setting is over when its hold has ended, or when another player took its body during a silence. */
static void drop_finished_settings(tl_controls *controls, uint64_t tick)
{
    for (size_t i = 0; i < controls->order_count; i++) {
        const tl_order *order = &controls->orders[i];
        if (order->refused && order->action && !order->source)
            find_setting(controls, order->command->throttle)->until = tick;
    }
    for (size_t i = controls->setting_count; i > 0; i--)
        if (controls->settings[i - 1].until <= tick)
            drop_setting(controls, i - 1);
}

void tl_controls_settle(tl_controls *controls, uint64_t tick)
{
    drop_finished_settings(controls, tick);
    for (size_t i = 0; i < controls->order_count; i++) {
        const tl_order *order = &controls->orders[i];
        if (order->refused || !order->source)
            continue;
        if (order->command->action_case == TL__COMMAND__ACTION_THROTTLE) {
            keep_setting(controls, order, tick);
        } else if (order->command->action_case == TL__COMMAND__ACTION_RELEASE) {
            drop_all_settings(controls);
            controls->holding = i + 1 < controls->order_count;
        }
    }
    if (controls->started_count > 0) {
        TL_PUT(controls->receipt, action, controls->waiting[controls->started_count - 1]->number);
        TL_PUT(controls->receipt, tick, tick);
        controls->receipt_wanted = true;
    }
    drop_actions(controls, controls->started_count);
    controls->started_count = controls->order_count = 0;
}
