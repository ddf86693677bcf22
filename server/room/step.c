/* One tick, in its order. */

#include "internal.h"
#include "proto/fields.h"

static void forget_last_step(tl_room *room)
{
    tl_news spare = room->old_news;
    room->old_news = room->news;
    room->news = spare;
    tl_news_clear(&room->news);
    tl_ledger_settle(&room->ledger);
}

static void run_hook(tl_room *room, tl_hook hook)
{
    tl_call_rules(room, hook);
    tl_remove_kicked(room);
}

/* They hear of a step's events in the next, so that nothing changes a world between its move and its frame. */
static void bring_rules_up_to_date(tl_room *room)
{
    if (room->tick == 0 && !room->has_begun)
        run_hook(room, (tl_hook){.kind = TL_HOOK_START});
    for (size_t i = 0; room->rules && i < room->old_news.count; i++)
        if (tl_is_for_rules(&room->old_news.events[i]))
            run_hook(room, (tl_hook){.kind = TL_HOOK_EVENT, .event = &room->old_news.events[i]});
}

static void raise_refusal(tl_room *room, const tl_cue *cue, tl_error *error)
{
    /* A reason may name any body. */
    tl_audience audience = {.least_role = room->scene->n_groups ? TL__ROLE__OPERATOR : TL__ROLE__SPECTATOR};
    Tl__Event *event = tl_news_raise(&room->news, room->tick + 1, TL__EVENT__KIND__COMMAND_REFUSED, audience);
    tl_fail_within(error, "timeline[%zu]", cue->index);
    event->reason = tl_pool_keep(&room->news.pool, tl_error_format(error).text);
    uint32_t body = tl_model_driven_body(room->model, cue->command);
    if (body) {
        event->a = tl_room_body_description(room, body)->name;
        TL_GIVE(*event, a_id, body);
    }
}

static bool obey_cue(tl_room *room, const tl_cue *cue, tl_error *error)
{
    Tl__Command command = *cue->command;
    if (!command.player)
        return tl_obey(room, 0, &command, error);
    if (command.action_case != TL__COMMAND__ACTION_JOIN) {
        const tl_player *player = tl_find_player(room, "player", command.player, error);
        return player && tl_obey(room, player->id, &command, error);
    }
    Tl__Join join = *command.join;
    join.name = command.player;
    command.join = &join;
    const tl_player *known = tl_room_player_named(room, join.name);
    return tl_obey(room, known ? known->id : TL_LAST_PLAYER_ID + 1 + (uint32_t)cue->index, &command, error);
}

static void play_timeline(tl_room *room)
{
    for (const tl_cue *cue; !room->paused && (cue = tl_timeline_take(&room->timeline, tl_room_world_tick(room)));) {
        tl_error error;
        if (!obey_cue(room, cue, &error))
            raise_refusal(room, cue, &error);
    }
}

/* Visitors may still come and go, to see how a room ended. */
static bool is_visit(const tl_room *room, const tl_room_input *input)
{
    const tl_player *player = tl_room_player(room, input->player);
    const Tl__Command *command = input->command;
    if (command->action_case == TL__COMMAND__ACTION_JOIN)
        return command->join->visitor && !player;
    return player && player->visitor &&
           (command->action_case == TL__COMMAND__ACTION_LEAVE || command->action_case == TL__COMMAND__ACTION_DROP);
}

static void obey_inputs(tl_room *room, const tl_room_input *inputs, size_t count, tl_room_refusal *refused,
                        void *context)
{
    room->spawned = tl_reserve(room->spawned, &room->spawned_capacity, count, sizeof *room->spawned);
    bool is_over = room->ending && room->ending->tick <= room->tick;
    for (size_t i = 0; i < count; i++) {
        uint32_t last_id = tl_room_last_body_id(room);
        tl_error error;
        bool obeyed = is_over && !is_visit(room, &inputs[i])
                          ? TL_FAIL_FOR(TIMING, &error, "the room has ended")
                          : tl_obey(room, inputs[i].player, inputs[i].command, &error);
        if (!obeyed && refused)
            refused(context, i, &error);
        bool spawns = inputs[i].command->action_case == TL__COMMAND__ACTION_SPAWN;
        room->spawned[i] = (tl_id_range){last_id + 1, spawns ? tl_room_last_body_id(room) - last_id : 0};
    }
}

static void raise_world_events(tl_room *room)
{
    size_t count;
    const tl_event *events = tl_world_events(tl_model_world(room->model), &count);
    for (size_t i = 0; i < count; i++) {
        tl_audience audience = {.groups = 1U << tl_model_body_group(room->model, (uint32_t)events[i].user_a) |
                                          1U << tl_model_body_group(room->model, (uint32_t)events[i].user_b)};
        tl_model_report_event(room->model, &events[i], tl_news_raise(&room->news, room->tick + 1, 0, audience));
    }
}

static void move_world(tl_room *room)
{
    if (room->paused) {
        tl_model_stand_still(room->model);
        room->still_ticks++;
        return;
    }
    run_hook(room, (tl_hook){.kind = TL_HOOK_TICK});
    tl_model_step(room->model);
    raise_world_events(room);
}

/* All of a step but the world's move. False if the room had ended. */
static bool begin_step(tl_room *room, const tl_room_input *inputs, size_t count, tl_room_refusal *refused,
                       void *context)
{
    forget_last_step(room);
    bool goes_on = !room->ending;
    if (goes_on) {
        bring_rules_up_to_date(room);
        play_timeline(room);
    }
    obey_inputs(room, inputs, count, refused, context);
    return goes_on;
}

static void tell_witness(const tl_room *room, const tl_room_turn *turn)
{
    if (room->witness)
        room->witness(room->witness_context, room, turn);
}

void tl_room_step(tl_room *room, const tl_room_input *inputs, size_t count, tl_room_refusal *refused, void *context)
{
    if (begin_step(room, inputs, count, refused, context)) {
        tl_remove_overdue(room);
        tl_remove_kicked(room);
        move_world(room);
        room->tick++;
        room->has_begun = false;
    }
    tell_witness(room, &(tl_room_turn){inputs, count, true});
}

void tl_room_pass(tl_room *room, const tl_room_input *inputs, size_t count, tl_room_refusal *refused, void *context)
{
    if (begin_step(room, inputs, count, refused, context)) {
        tl_model_stand_still(room->model);
        room->has_begun = true;
        if (room->ending)
            room->ending->tick = room->tick;
    }
    tell_witness(room, &(tl_room_turn){inputs, count, false});
}

void tl_room_idle(const tl_room *room)
{
    tell_witness(room, NULL);
}
