#include "batch.h"

#include <string.h>

#include "connection.h"
#include "lobby.h"

enum { MAX_CALL_BYTES = 192 << 10 };

/* Asking */

static bool check_free(tl_client *client)
{
    return tl_connection_check_admitted(client) &&
           (!client->batch.call || tl_fail(&client->error, "a call on the batch is under way already"));
}

static bool check_size(tl_client *client, const ProtobufCMessage *message)
{
    size_t size = protobuf_c_message_get_packed_size(message);
    return size <= MAX_CALL_BYTES ||
           tl_fail(&client->error, "the call takes %zu bytes, and the limit is %d", size, MAX_CALL_BYTES);
}

static Tl__Control *control_message(const tl_client_control *control, tl_pool *pool)
{
    Tl__Control *message = tl_pool_message(pool, &tl__control__descriptor);
    message->body = (char *)control->body;
    message->thruster = (char *)control->thruster;
    message->message = (char *)control->message;
    message->force = (double *)control->force;
    message->n_force = control->force[0] != 0 || control->force[1] != 0 || control->force[2] != 0 ? 3 : 0;
    return message;
}

static Tl__OpenBatch order_message(const tl_client_batch_options *options, tl_pool *pool)
{
    Tl__OpenBatch order = TL__OPEN_BATCH__INIT;
    order.scene = (char *)options->scene;
    order.seat = (char *)options->seat;
    TL_PUT(order, rooms, options->rooms ? options->rooms : 1);
    TL_PUT(order, seed, options->seed);
    order.n_parameters = options->parameter_count;
    order.parameters = tl_override_messages(options->parameters, order.n_parameters, pool);
    order.n_controls = options->control_count;
    order.controls = (Tl__Control **)tl_pool_allocate(pool, order.n_controls, sizeof(Tl__Control *));
    for (size_t i = 0; i < order.n_controls; i++)
        order.controls[i] = control_message(&options->controls[i], pool);
    order.n_bodies = options->body_count;
    order.bodies = (char **)options->bodies;
    order.n_properties = options->property_count;
    order.properties = (char **)options->properties;
    return order;
}

tl_client_input tl_client_open_batch(tl_client *client, const tl_client_batch_options *options)
{
    const tl_client_batch_options chosen = options ? *options : (tl_client_batch_options){0};
    if (!tl_connection_check_list(client, chosen.parameters, chosen.parameter_count, "parameters") ||
        !tl_connection_check_list(client, chosen.controls, chosen.control_count, "controls") ||
        !tl_connection_check_names(client, chosen.bodies, chosen.body_count, "bodies") ||
        !tl_connection_check_names(client, chosen.properties, chosen.property_count, "properties"))
        return 0;
    tl_pool pool = {0};
    Tl__OpenBatch order = order_message(&chosen, &pool);
    if (check_free(client) && check_size(client, &order.base)) {
        TL_PUT(order, number, client->batch.call = ++client->outbox.last_number);
        TL_SEND_TO_SERVER(&client->link, OPEN_BATCH, open_batch, &order);
    }
    tl_pool_free(&pool);
    return order.number;
}

static Tl__BatchReset *reset_message(const tl_client_batch_reset *reset, tl_pool *pool)
{
    Tl__BatchReset *message = tl_pool_message(pool, &tl__batch_reset__descriptor);
    TL_PUT(*message, room, reset->room);
    TL_PUT(*message, seed, reset->seed);
    message->n_parameters = reset->parameter_count;
    message->parameters = tl_override_messages(reset->parameters, message->n_parameters, pool);
    return message;
}

tl_client_input tl_client_step_batch(tl_client *client, const double *actions, size_t action_count, uint32_t ticks,
                                     const tl_client_batch_reset *resets, size_t reset_count)
{
    if (!tl_connection_check_list(client, actions, action_count, "actions") ||
        !tl_connection_check_list(client, resets, reset_count, "resets"))
        return 0;
    for (size_t i = 0; i < reset_count; i++)
        if (!tl_connection_check_list(client, resets[i].parameters, resets[i].parameter_count, "parameters"))
            return 0;
    tl_pool pool = {0};
    Tl__StepBatch step = TL__STEP_BATCH__INIT;
    TL_PUT(step, ticks, ticks);
    step.has_actions = actions != NULL;
    step.actions = (ProtobufCBinaryData){action_count * sizeof *actions, (uint8_t *)actions};
    step.n_resets = reset_count;
    step.resets = step.n_resets ? (Tl__BatchReset **)tl_pool_allocate(&pool, step.n_resets, sizeof(void *)) : NULL;
    for (size_t i = 0; i < step.n_resets; i++)
        step.resets[i] = reset_message(&resets[i], &pool);
    if (check_free(client) && check_size(client, &step.base)) {
        TL_PUT(step, number, client->batch.call = ++client->outbox.last_number);
        TL_SEND_TO_SERVER(&client->link, STEP_BATCH, step_batch, &step);
    }
    tl_pool_free(&pool);
    return step.number;
}

/* Hearing back */

static tl_client_control keep_control(const Tl__Control *message, tl_pool *pool)
{
    tl_client_control control = {.body = tl_pool_keep(pool, message->body),
                                 .thruster = tl_pool_keep(pool, message->thruster),
                                 .message = tl_pool_keep(pool, message->message),
                                 .least = message->least};
    if (message->n_force == 3)
        memcpy(control.force, message->force, sizeof control.force);
    return control;
}

static void keep_layout(tl_batch_view *view, const Tl__BatchLayout *layout)
{
    tl_pool_free(&view->pool);
    tl_client_control *controls = tl_pool_allocate(&view->pool, layout->n_controls, sizeof *controls);
    for (size_t i = 0; i < layout->n_controls; i++)
        controls[i] = keep_control(layout->controls[i], &view->pool);
    const char **columns = (const char **)tl_pool_allocate(&view->pool, layout->n_columns, sizeof *columns);
    for (size_t i = 0; i < layout->n_columns; i++)
        columns[i] = tl_pool_keep(&view->pool, layout->columns[i]);
    view->layout = (tl_client_batch){.room_count = layout->rooms,
                                     .control_count = layout->n_controls,
                                     .column_count = layout->n_columns,
                                     .rate = layout->rate,
                                     .controls = controls,
                                     .columns = columns};
}

static const tl_client_batch *keep_state(const tl_client_batch *layout, const Tl__BatchState *state,
                                         tl_event_queue *events)
{
    tl_client_batch *batch = tl_pool_allocate(&events->pool, 1, sizeof *batch);
    *batch = *layout;
    void *values = tl_pool_allocate(&events->pool, state->values.len, 1);
    batch->values = state->values.len ? memcpy(values, state->values.data, state->values.len) : values;
    const tl_client_ending **endings =
        (const tl_client_ending **)tl_pool_allocate(&events->pool, layout->room_count, sizeof(void *));
    for (size_t i = 0; i < state->n_endings; i++) {
        const Tl__BatchEnding *entry = state->endings[i];
        if (entry->room >= layout->room_count || !entry->ending || endings[entry->room])
            continue;
        endings[entry->room] = tl_keep_ending(entry->ending, events);
        batch->ended_count++;
    }
    batch->endings = endings;
    return batch;
}

void tl_batch_view_receive(tl_client *client, const Tl__BatchState *state)
{
    tl_batch_view *view = &client->batch;
    if (!view->call || state->number != view->call)
        return;
    view->call = 0;
    if (state->layout)
        keep_layout(view, state->layout);
    const tl_client_batch *layout = &view->layout;
    if (state->reason)
        tl_events_refuse(&client->events, state->number, state->reason, NULL);
    else if (layout->room_count > TL_MAX_MESSAGE ||
             state->values.len != (uint64_t)layout->room_count * layout->column_count * sizeof(double))
        tl_events_refuse(&client->events, state->number, "the server's answer does not fit the batch", NULL);
    else
        tl_events_push(&client->events, (tl_client_event){.kind = TL_CLIENT_BATCH,
                                                          .input = state->number,
                                                          .batch = keep_state(layout, state, &client->events)});
}
