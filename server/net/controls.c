#include "controls.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

/* While a client leaves this much unconfirmed, it gets no chance to earn more refusals. */
enum { MAX_BACKLOG = 512 << 10 };

enum { NUMBER_TAG = 1 << 3 | PROTOBUF_C_WIRE_TYPE_VARINT }; /* Of Action.number. */

static const double silence_seconds = 1;
static const double horizon_seconds = 2; /* How far from the present an action may be stamped. */

static const Tl__Command release_command = TL_BARE_COMMAND(RELEASE, Tl__Release, release);

tl_controls tl_controls_make(tl_link link, const tl_room *room, tl_tally *tally)
{
    return (tl_controls){
        .link = link,
        .room = room,
        .tally = tally,
        .rate = tl_room_scene(room)->rate,
        .last_heard = tl_room_tick(room),
        .last_due = UINT64_MAX,
        .receipt = TL__RECEIPT__INIT,
    };
}

static tl_channel outcome_channel(const tl_controls *controls)
{
    return controls->in_lockstep ? TL_CHANNEL_DESCRIPTIONS : TL_CHANNEL_CONTROL;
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
    tl_stash_free(&controls->enclosures);
    tl_settings_free(&controls->settings);
    free(controls->orders);
    free(controls->waiting);
}

/* Encoders write the number first. If one has not, the action has to be unpacked to tell. */
static bool is_plainly_a_repeat(ProtobufCBinaryData action, uint64_t last_received)
{
    uint64_t number = 0;
    for (size_t i = 1; i < action.len && i < 10 && action.data[0] == NUMBER_TAG; i++) {
        number |= (uint64_t)(action.data[i] & 0x7f) << 7 * (i - 1);
        if (action.data[i] < 0x80)
            return number <= last_received;
    }
    return false;
}

static void queue_if_new(tl_controls *controls, Tl__Action *action)
{
    if (action->number <= controls->last_received) {
        tl__action__free_unpacked(action, NULL);
        return;
    }
    controls->last_received = action->number;
    controls->waiting =
        tl_reserve(controls->waiting, &controls->waiting_capacity, controls->waiting_count + 1, sizeof(Tl__Action *));
    controls->waiting[controls->waiting_count++] = action;
}

void tl_controls_receive(tl_controls *controls, const Tl__LazyInput *input, uint64_t tick)
{
    controls->last_heard = tick;
    controls->receipt_wanted |= input->n_actions > 0;
    if (input->after > controls->last_received ||
        controls->link.backlog(controls->link.peer, outcome_channel(controls)) > MAX_BACKLOG)
        return;
    for (size_t i = 0; i < input->n_actions && controls->waiting_count < TL_MAX_WAITING_ACTIONS; i++) {
        if (is_plainly_a_repeat(input->actions[i], controls->last_received))
            continue;
        Tl__Action *action =
            (Tl__Action *)tl_unpack_capped(&tl__action__descriptor, input->actions[i].data, input->actions[i].len);
        if (!action)
            return;
        queue_if_new(controls, action);
    }
}

/* Telling the client */

static void send_refusal(tl_controls *controls, uint64_t action, const tl_error *error)
{
    tl_tally_refusal(controls->tally, error->fault);
    Tl__Refusal refusal = TL__REFUSAL__INIT;
    TL_PUT(refusal, action, action);
    refusal.reason = (char *)error->message;
    refusal.key = (char *)error->path;
    TL_SEND_TO_CLIENT(&controls->link, outcome_channel(controls), REFUSAL, refusal, &refusal);
    TL_PUT(controls->receipt, outcomes, controls->receipt.outcomes + 1);
}

void tl_controls_refuse(tl_controls *controls, size_t order_index, const tl_error *error)
{
    tl_order *order = &controls->orders[order_index];
    order->refused = true;
    if (order->action)
        send_refusal(controls, order->action, error);
}

void tl_controls_report_spawn(tl_controls *controls, size_t order_index, uint32_t first_id, uint32_t count)
{
    Tl__Spawned spawned = TL__SPAWNED__INIT;
    TL_PUT(spawned, action, controls->orders[order_index].action);
    TL_PUT(spawned, first_id, first_id);
    TL_PUT(spawned, count, count);
    TL_SEND_TO_CLIENT(&controls->link, outcome_channel(controls), SPAWNED, spawned, &spawned);
    TL_PUT(controls->receipt, outcomes, controls->receipt.outcomes + 1);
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
    TL_SEND_TO_CLIENT(&controls->link, outcome_channel(controls), RELEASED, released, &notice);
}

static void continue_settings(tl_controls *controls, uint64_t tick, bool resuming)
{
    for (size_t i = 0; i < controls->settings.count; i++) {
        tl_setting *setting = &controls->settings.items[i];
        bool ending = setting->until <= tick;
        if (ending)
            tl_setting_end(setting);
        if (ending ? !controls->released : resuming)
            add_order(controls, (tl_order){.command = setting->command, .action = setting->action});
    }
}

static bool is_players_command(const Tl__Command *command)
{
    return command->action_case != TL__COMMAND__ACTION__NOT_SET && command->action_case != TL__COMMAND__ACTION_JOIN &&
           command->action_case != TL__COMMAND__ACTION_LEAVE && command->action_case != TL__COMMAND__ACTION_DROP;
}

static bool is_push(const Tl__Command *command)
{
    return command->action_case == TL__COMMAND__ACTION_FORCE || command->action_case == TL__COMMAND__ACTION_IMPULSE;
}

static bool takes_hold(const Tl__Command *command)
{
    return is_push(command) || tl_setting_width(command) > 0 || command->action_case == TL__COMMAND__ACTION_TAKE;
}

static bool is_sound_hold(const Tl__Action *action)
{
    size_t wanted = 0;
    for (size_t i = 0; i < action->n_commands; i++)
        wanted += tl_setting_width(action->commands[i]);
    return action->hold->ticks > 0 && action->hold->n_then == wanted;
}

static size_t messages_in(const Tl__Action *action)
{
    size_t count = 0;
    for (size_t i = 0; i < action->n_commands; i++)
        count += action->commands[i]->action_case == TL__COMMAND__ACTION_SEND;
    return count;
}

static double horizon_of(const tl_controls *controls)
{
    return horizon_seconds * controls->rate + 2;
}

/* What the room's validator cannot know. `lead` is how far ahead of the present the action is stamped. */
static bool check_action(const tl_controls *controls, const Tl__Action *action, double lead, tl_error *error)
{
    double horizon = horizon_of(controls);
    if (lead > horizon)
        return TL_FAIL_FOR(TIMING, error, "the input is for tick %" PRIu64 ", which is too far ahead", action->tick);
    if (action->enclosed)
        return tl_fail(error, "the input's enclosure is missing, malformed or over %d bytes", TL_MAX_ENCLOSURE);
    if (action->n_commands > TL_MAX_COMMANDS_AN_ACTION)
        return tl_fail(error, "an input has at most %d commands", TL_MAX_COMMANDS_AN_ACTION);
    if (messages_in(action) > TL_MAX_MESSAGES_A_TICK)
        return tl_fail(error, "an input has at most %d messages", TL_MAX_MESSAGES_A_TICK);
    if (action->hold && !is_sound_hold(action))
        return tl_fail(error, "a hold needs at least one tick, and final values for each throttle and gimbal");
    for (size_t i = 0; i < action->n_commands; i++) {
        const Tl__Command *command = action->commands[i];
        if (!is_players_command(command))
            return tl_fail(error, "the input has a command that this server does not take from a client");
        /* A late throttle is still what the player wants. A late push is not. */
        if (is_push(command) && lead < -horizon)
            return TL_FAIL_FOR(TIMING, error, "the input is for tick %" PRIu64 ", which is too long ago", action->tick);
        if (tl_setting_width(command) && controls->settings.count >= TL_MAX_SETTINGS &&
            !tl_settings_find(&controls->settings, command))
            return tl_fail(error, "a player can set at most %d throttles and gimbals; release some", TL_MAX_SETTINGS);
    }
    return true;
}

/* Puts the enclosure in the place of the action that stands for it. Returns false if it has yet to arrive. An action
 * that is still marked `enclosed` after that has none that can be read. */
static bool open_enclosure(tl_controls *controls, Tl__Action **action)
{
    tl_stash *stash = &controls->enclosures;
    while (stash->first && stash->first->number < (*action)->number)
        tl_stash_drop_first(stash);
    const tl_stashed *packed = stash->first;
    if (!packed)
        return false;
    if (packed->number != (*action)->number)
        return true;
    Tl__Action *content = packed->size > TL_MAX_ENCLOSURE
                              ? NULL
                              : (Tl__Action *)tl_unpack_capped(&tl__action__descriptor, packed->data, packed->size);
    tl_stash_drop_first(stash);
    if (content) {
        content->number = (*action)->number;
        content->tick = (*action)->tick;
        tl__action__free_unpacked(*action, NULL);
        *action = content;
    }
    return true;
}

static void start_action(tl_controls *controls, Tl__Action *action)
{
    size_t used = 0;
    for (size_t i = 0; i < action->n_commands; i++) {
        const Tl__Command *command = action->commands[i];
        const double *then = action->hold && tl_setting_width(command) ? &action->hold->then[used] : NULL;
        used += tl_setting_width(command);
        add_order(controls, (tl_order){command, action->number, action, i, then, false});
        controls->holding |= takes_hold(command);
    }
}

static void start_due_actions(tl_controls *controls, uint64_t tick)
{
    size_t limit = controls->order_count + TL_MAX_COMMANDS_A_TICK, messages = 0;
    while (controls->started_count < controls->waiting_count && controls->order_count < limit) {
        Tl__Action **action = &controls->waiting[controls->started_count];
        if ((*action)->number > controls->last_due || ((*action)->enclosed && !open_enclosure(controls, action)))
            return;
        double lead = controls->in_lockstep ? 0 : (double)(*action)->tick - (double)tick;
        if (lead > 0 && lead <= horizon_of(controls))
            return;
        /* The rules' instructions are for all players together. */
        if (messages > 0 && messages + messages_in(*action) > TL_MAX_MESSAGES_A_TICK)
            return;
        messages += messages_in(*action);
        tl_error error;
        if (!check_action(controls, *action, lead, &error))
            send_refusal(controls, (*action)->number, &error);
        else
            start_action(controls, *action);
        controls->started_count++;
    }
}

static bool is_whole(const tl_controls *controls, const Tl__Action *action)
{
    const tl_stash *stash = &controls->enclosures;
    return !action->enclosed || (stash->first && stash->last->number >= action->number);
}

bool tl_controls_can_start(const tl_controls *controls)
{
    return controls->waiting_count > 0 && is_whole(controls, controls->waiting[0]);
}

/* What cannot be sent until there is room for it is not waited for. */
bool tl_controls_have_arrived(const tl_controls *controls)
{
    if (controls->enclosures.size > TL_WINDOW_BYTES - TL_MAX_ENCLOSURE)
        return true;
    for (size_t i = 0; i < controls->waiting_count && controls->waiting[i]->number <= controls->last_due; i++)
        if (!is_whole(controls, controls->waiting[i]))
            return false;
    return controls->last_received >= controls->last_due || controls->waiting_count == TL_MAX_WAITING_ACTIONS;
}

void tl_controls_gather(tl_controls *controls, uint64_t tick)
{
    bool silent = (double)(tick - controls->last_heard) >= silence_seconds * controls->rate;
    bool resuming = controls->released && !silent;
    release_if_silent(controls, silent);
    /* A setting must not outlive its body, whose name another may take. It matters only when one is about to be used.
     */
    if (resuming || controls->next_ending <= tick || controls->waiting_count > 0) {
        tl_settings_prune(&controls->settings, controls->room, tick - 1);
        continue_settings(controls, tick, resuming);
    }
    if (resuming) {
        controls->released = false;
        controls->holding = true;
    }
    start_due_actions(controls, tick);
}

/* After the step */

static void keep_setting(tl_controls *controls, const tl_order *order, uint64_t tick)
{
    tl_setting setting = {
        .command = order->source->commands[order->index], .action = order->action, .until = UINT64_MAX};
    order->source->commands[order->index] = NULL;
    setting.command->has_seen = false; /* When it acts again, that view will be long past. */
    if (order->then) {
        setting.until = tick + order->source->hold->ticks;
        memcpy(setting.then, order->then, tl_setting_width(setting.command) * sizeof *order->then);
    }
    tl_settings_keep(&controls->settings, setting, controls->room);
}

/* A setting is also over when another player took its body during a silence. */
static void drop_finished_settings(tl_controls *controls, uint64_t tick)
{
    for (size_t i = 0; i < controls->order_count; i++) {
        const tl_order *order = &controls->orders[i];
        if (order->refused && order->action && !order->source)
            tl_settings_find(&controls->settings, order->command)->until = tick;
    }
    tl_settings_prune(&controls->settings, controls->room, tick);
}

void tl_controls_settle(tl_controls *controls, uint64_t tick)
{
    if (controls->order_count == 0 && controls->started_count == 0 && controls->next_ending > tick)
        return;
    drop_finished_settings(controls, tick);
    for (size_t i = 0; i < controls->order_count; i++) {
        const tl_order *order = &controls->orders[i];
        if (order->refused || !order->source)
            continue;
        if (tl_setting_width(order->command)) {
            keep_setting(controls, order, tick);
        } else if (order->command->action_case == TL__COMMAND__ACTION_RELEASE) {
            tl_settings_free(&controls->settings);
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
    controls->next_ending = tl_settings_next_ending(&controls->settings);
}
