#include "batch/batch.h"

#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "proto/fields.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "actions and values are little-endian");

enum {
    MAX_TICKS = 10000,
    /* So that a step and a state each fit a message. */
    MAX_ACTIONS = 16384,
    MAX_VALUES = 40960,
    MAX_ENDING_TEXT = 32 << 10,
    ROOMS_A_TASK = 8,
};

typedef struct member {
    tl_opened_room opened;
    bool is_tuned;               /* It has parameters of its own. */
    const Tl__BatchReset *reset; /* In the step under way. */
    char *failure;               /* Of its last reset. */
} member;

struct tl_room_batch {
    const tl_room_source *source;
    Tl__OpenBatch *order;
    tl_layout layout;
    member *members;
    double *values;
    const Tl__StepBatch *step; /* Under way. */
    tl_pool endings;
};

/* Starting a room */

static void keep_refusal(void *context, size_t index, const tl_error *error)
{
    (void)index;
    *(tl_error *)context = *error;
}

/* False if the command is refused, or the rules fail. */
static bool try_command(tl_room *room, const Tl__Command *command, tl_error *error)
{
    tl_error refusal = {0};
    tl_room_pass(room, &(tl_room_input){TL_AGENT, command}, 1, keep_refusal, &refusal);
    const Tl__Ending *ending = tl_room_ending(room);
    if (ending && ending->cause == TL__ENDING__CAUSE__FAILED)
        return tl_fail(error, "%s", ending->reason);
    return !refusal.message[0] || tl_fail(error, "%s", refusal.message);
}

static bool seat_agent(const tl_room_batch *batch, tl_room *room, tl_error *error)
{
    Tl__Join join = TL__JOIN__INIT;
    join.name = "agent";
    join.seat = batch->order->seat;
    Tl__Command command = TL__COMMAND__INIT;
    command.action_case = TL__COMMAND__ACTION_JOIN;
    command.join = &join;
    return try_command(room, &command, error) &&
           (tl_room_player(room, TL_AGENT) || tl_fail(error, "the rules have turned the agent away"));
}

static bool reopen(const tl_room_batch *batch, member *which, const Tl__BatchReset *reset, tl_error *error)
{
    const Tl__OpenBatch *all = batch->order;
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    order.scene = all->scene;
    TL_GIVE(order, seed, reset->seed);
    order.n_parameters = all->n_parameters + reset->n_parameters;
    order.parameters = tl_allocate(order.n_parameters, sizeof(Tl__Override *));
    for (size_t i = 0; i < order.n_parameters; i++)
        order.parameters[i] = i < all->n_parameters ? all->parameters[i] : reset->parameters[i - all->n_parameters];
    tl_opened_room fresh;
    bool is_open = batch->source->open(batch->source->context, &order, &fresh, error);
    free(order.parameters);
    if (!is_open)
        return false;
    if (which->opened.room)
        batch->source->close(batch->source->context, which->opened);
    which->opened = fresh;
    which->is_tuned = reset->n_parameters > 0;
    return true;
}

static bool start_room(const tl_room_batch *batch, member *which, const Tl__BatchReset *reset, tl_error *error)
{
    bool has_scene = which->opened.room && !which->is_tuned && reset->n_parameters == 0;
    return (has_scene ? batch->source->renew(batch->source->context, &which->opened, reset->seed, error)
                      : reopen(batch, which, reset, error)) &&
           seat_agent(batch, which->opened.room, error);
}

/* Opening */

static double *row_of(const tl_room_batch *batch, size_t index)
{
    return batch->values + index * batch->layout.message.n_columns;
}

static bool start_first_run(const tl_room_batch *batch, size_t index, tl_error *error)
{
    Tl__BatchReset reset = TL__BATCH_RESET__INIT;
    reset.seed = batch->order->seed + index;
    return start_room(batch, &batch->members[index], &reset, error);
}

static bool try_controls(const tl_room_batch *batch, tl_room *room, tl_error *error)
{
    for (size_t i = 0; i < batch->layout.message.n_controls && !tl_room_ending(room); i++) {
        tl_control_command trial;
        tl_control_command_make(&trial, batch->layout.message.controls[i], 1, 1);
        if (!try_command(room, &trial.command, error))
            return tl_fail_within(error, "controls[%zu]", i);
    }
    return true;
}

static bool check_size(const Tl__BatchLayout *layout, tl_error *error)
{
    size_t actions = layout->rooms * layout->n_controls, values = layout->rooms * layout->n_columns;
    return (actions <= MAX_ACTIONS && values <= MAX_VALUES) ||
           tl_fail(error,
                   "a step would take %zu numbers and give %zu, and the limits are %d and %d; use several batches",
                   actions, values, MAX_ACTIONS, MAX_VALUES);
}

static bool open_rooms(tl_room_batch *batch, tl_error *error)
{
    const member *first = batch->members;
    if (!start_first_run(batch, 0, error) ||
        !tl_layout_build(&batch->layout, first->opened.room, batch->order, error) ||
        !check_size(&batch->layout.message, error) || !try_controls(batch, first->opened.room, error))
        return false;
    batch->values = tl_allocate(batch->order->rooms * batch->layout.message.n_columns, sizeof(double));
    for (size_t i = 0; i < batch->order->rooms; i++) {
        if (!start_first_run(batch, i, error))
            return false;
        tl_layout_observe(&batch->layout, batch->members[i].opened.room, row_of(batch, i));
    }
    return true;
}

tl_room_batch *tl_room_batch_open(const tl_room_source *source, const Tl__OpenBatch *order, tl_error *error)
{
    if (order->rooms == 0) {
        tl_fail(error, "a batch needs at least one room");
        return NULL;
    }
    tl_room_batch *batch = tl_allocate(1, sizeof *batch);
    batch->source = source;
    batch->order = tl_message_copy(&order->base);
    batch->members = tl_allocate(order->rooms, sizeof *batch->members);
    if (open_rooms(batch, error))
        return batch;
    tl_room_batch_close(batch);
    return NULL;
}

void tl_room_batch_close(tl_room_batch *batch)
{
    if (!batch)
        return;
    for (member *each = batch->members; each < batch->members + batch->order->rooms; each++) {
        if (each->opened.room)
            batch->source->close(batch->source->context, each->opened);
        free(each->failure);
    }
    tl_pool_free(&batch->layout.pool);
    tl_pool_free(&batch->endings);
    tl__open_batch__free_unpacked(batch->order, NULL);
    free(batch->members);
    free(batch->values);
    free(batch);
}

/* Stepping */

static double action_at(const Tl__StepBatch *step, size_t index)
{
    double value;
    memcpy(&value, step->actions.data + index * sizeof value, sizeof value);
    return value;
}

static bool check_step(const Tl__BatchLayout *layout, const Tl__StepBatch *step, tl_error *error)
{
    size_t count = step->ticks > 0 ? layout->rooms * layout->n_controls : 0;
    if (step->ticks > MAX_TICKS)
        return tl_fail(error, "a step takes at most %d ticks", MAX_TICKS);
    if (step->actions.len != count * sizeof(double))
        return tl_fail(error, "the step needs %zu actions, not %zu", count, step->actions.len / sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double value = action_at(step, i), least = layout->controls[i % layout->n_controls]->least;
        if (!(value >= least && value <= 1))
            return tl_fail(error, "room %zu's action %zu must be from %g to 1, not %.15g", i / layout->n_controls,
                           i % layout->n_controls, least, value);
    }
    for (size_t i = 0; i < step->n_resets; i++)
        if (step->resets[i]->room >= layout->rooms)
            return tl_fail(error, "there is no room %u to reset; the batch has %u", step->resets[i]->room,
                           layout->rooms);
    return true;
}

/* A command that is refused, as for a body that is gone for now, does nothing. */
static void advance(const tl_room_batch *batch, size_t index, tl_control_command *commands, tl_room_input *inputs)
{
    const Tl__BatchLayout *layout = &batch->layout.message;
    tl_room *room = batch->members[index].opened.room;
    size_t count = 0;
    for (size_t i = 0; i < layout->n_controls && batch->step->ticks > 0; i++) {
        inputs[count] = (tl_room_input){TL_AGENT, &commands[count].command};
        count += tl_control_command_make(&commands[count], layout->controls[i],
                                         action_at(batch->step, index * layout->n_controls + i), batch->step->ticks);
    }
    for (uint32_t tick = 0; tick < batch->step->ticks && !tl_room_ending(room); tick++)
        tl_room_step(room, inputs, tick == 0 ? count : 0, NULL, NULL);
}

static void restart(const tl_room_batch *batch, member *which)
{
    tl_error error;
    free(which->failure);
    which->failure = start_room(batch, which, which->reset, &error) ? NULL : tl_copy_text(error.message);
    which->reset = NULL;
}

static void step_some(void *context, uint32_t task)
{
    const tl_room_batch *batch = context;
    tl_control_command commands[TL_MAX_CONTROLS];
    tl_room_input inputs[TL_MAX_CONTROLS];
    for (size_t i = (size_t)task * ROOMS_A_TASK; i < (task + 1) * (size_t)ROOMS_A_TASK && i < batch->order->rooms;
         i++) {
        member *which = &batch->members[i];
        if (which->reset)
            restart(batch, which);
        else if (!which->failure)
            advance(batch, i, commands, inputs);
        tl_layout_observe(&batch->layout, which->opened.room, row_of(batch, i));
    }
}

bool tl_room_batch_step(tl_room_batch *batch, const Tl__StepBatch *step, tl_error *error)
{
    if (!check_step(&batch->layout.message, step, error))
        return false;
    batch->step = step;
    for (size_t i = 0; i < step->n_resets; i++)
        batch->members[step->resets[i]->room].reset = step->resets[i];
    uint32_t tasks = (batch->order->rooms + ROOMS_A_TASK - 1) / ROOMS_A_TASK;
    const tl_executor *executor = &batch->source->executor;
    if (executor->threads > 1)
        executor->parallel_for(executor->pool, tasks, step_some, batch);
    for (uint32_t task = 0; executor->threads <= 1 && task < tasks; task++)
        step_some(batch, task);
    return true;
}

/* Reading */

Tl__BatchLayout *tl_room_batch_layout(tl_room_batch *batch)
{
    return &batch->layout.message;
}

/* NULL if it goes on. Once the texts have used up their bytes, an ending has only its cause and its tick. */
static Tl__Ending *ending_of(tl_room_batch *batch, const member *which, size_t *text_bytes)
{
    const Tl__Ending *own = tl_room_ending(which->opened.room);
    if (!own && !which->failure)
        return NULL;
    Tl__Ending *ending = tl_pool_message(&batch->endings, &tl__ending__descriptor);
    if (which->failure) {
        TL_GIVE(*ending, cause, TL__ENDING__CAUSE__FAILED);
        ending->reason = which->failure;
    } else {
        *ending = *own;
    }
    *text_bytes += (ending->reason ? strlen(ending->reason) : 0) + (ending->result ? strlen(ending->result->json) : 0);
    if (*text_bytes > MAX_ENDING_TEXT) {
        ending->reason = NULL;
        ending->result = NULL;
    }
    return ending;
}

Tl__BatchState tl_room_batch_state(tl_room_batch *batch)
{
    const Tl__BatchLayout *layout = &batch->layout.message;
    Tl__BatchState state = TL__BATCH_STATE__INIT;
    state.has_values = true;
    state.values = (ProtobufCBinaryData){layout->rooms * layout->n_columns * sizeof(double), (uint8_t *)batch->values};
    tl_pool_clear(&batch->endings);
    state.endings = tl_pool_allocate(&batch->endings, layout->rooms, sizeof(Tl__BatchEnding *));
    size_t text_bytes = 0;
    for (uint32_t i = 0; i < layout->rooms; i++) {
        Tl__Ending *ending = ending_of(batch, &batch->members[i], &text_bytes);
        if (!ending)
            continue;
        Tl__BatchEnding *entry = state.endings[state.n_endings++] =
            tl_pool_message(&batch->endings, &tl__batch_ending__descriptor);
        TL_GIVE(*entry, room, i);
        entry->ending = ending;
    }
    return state;
}
