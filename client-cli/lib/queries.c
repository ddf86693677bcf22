#include "queries.h"

#include <string.h>

#include "connection.h"
#include "lagrange.h"
#include "proto/json.h"
#include "text.h"

/* Asking */

#define QUERY_OF(KIND, field, message)                                    \
    ((Tl__Query){.base = PROTOBUF_C_MESSAGE_INIT(&tl__query__descriptor), \
                 .kind_case = TL__QUERY__KIND_##KIND,                     \
                 .field = (message)})

static tl_client_input send_query(tl_client *client, Tl__Query *query)
{
    if (!tl_connection_check_ready(client))
        return 0;
    tl_queries *queries = &client->queries;
    size_t size = tl__query__get_packed_size(query);
    if (size > TL_MAX_QUESTION)
        return tl_fail(&client->error, "the query takes %zu bytes, and the limit is %d", size, TL_MAX_QUESTION);
    if (queries->count == TL_WINDOW_COUNT || queries->size + size > TL_WINDOW_BYTES)
        return tl_fail(&client->error, "%zu queries are under way; wait for their answers", queries->count);
    size_t place = (queries->first + queries->count++) % TL_WINDOW_COUNT;
    queries->inputs[place] = ++client->outbox.last_number;
    queries->sizes[place] = (uint16_t)size;
    queries->size += size;

    Tl__Question question = TL__QUESTION__INIT;
    TL_PUT(question, number, queries->inputs[place]);
    question.query = query;
    TL_SEND_TO_SERVER(&client->link, QUESTION, question, &question);
    return question.number;
}

static bool look_back(Tl__Query *query, const tl_client_filter *filter, tl_error *error)
{
    if (filter->seen_by && filter->tick != 0)
        return tl_fail(error, "a query looks back to a tick or to what a player saw, not to both");
    if (filter->seen_by) {
        query->when_case = TL__QUERY__WHEN_SEEN_BY;
        query->seen_by = (char *)filter->seen_by;
    } else if (filter->tick != 0) {
        query->when_case = TL__QUERY__WHEN_TICK;
        query->tick = filter->tick;
    }
    return true;
}

static tl_client_input send_filtered(tl_client *client, Tl__Query query, const tl_client_filter *filter)
{
    Tl__Names mask = TL__NAMES__INIT;
    if (filter) {
        if (!tl_connection_check_names(client, filter->layers, filter->layer_count, "layers"))
            return 0;
        mask.n_items = filter->layer_count;
        mask.items = (char **)filter->layers;
        query.mask = mask.n_items > 0 ? &mask : NULL;
        query.ignore = (char *)filter->ignore;
        TL_PUT(query, sensors, filter->sensors);
        if (!look_back(&query, filter, &client->error))
            return 0;
    }
    return send_query(client, &query);
}

tl_client_input tl_client_cast_ray(tl_client *client, const tl_client_path *path, const tl_client_filter *filter)
{
    if (!tl_connection_check_given(client, path, "path"))
        return 0;
    Tl__RayCast ray = TL__RAY_CAST__INIT;
    ray.n_origin = ray.n_direction = 3;
    ray.origin = (double *)path->origin;
    ray.direction = (double *)path->direction;
    TL_PUT(ray, distance, path->distance);
    return send_filtered(client, QUERY_OF(RAY, ray, &ray), filter);
}

tl_client_input tl_client_cast_shape(tl_client *client, const char *shape, const tl_client_path *path,
                                     const tl_client_filter *filter)
{
    if (!tl_connection_check_given(client, path, "path"))
        return 0;
    tl_pool pool = {0};
    Tl__ShapeCast cast = TL__SHAPE_CAST__INIT;
    cast.shape = tl_read_text(shape, &tl__shape__descriptor, &pool, &client->error);
    cast.n_origin = cast.n_direction = 3;
    cast.origin = (double *)path->origin;
    cast.direction = (double *)path->direction;
    TL_PUT(cast, distance, path->distance);
    tl_client_input input = cast.shape ? send_filtered(client, QUERY_OF(CAST, cast, &cast), filter) : 0;
    tl_pool_free(&pool);
    return input;
}

tl_client_input tl_client_overlap(tl_client *client, const char *shape, const double origin[3],
                                  const tl_client_filter *filter)
{
    if (!tl_connection_check_given(client, origin, "origin"))
        return 0;
    tl_pool pool = {0};
    Tl__Overlap overlap = TL__OVERLAP__INIT;
    overlap.shape = tl_read_text(shape, &tl__shape__descriptor, &pool, &client->error);
    overlap.n_origin = 3;
    overlap.origin = (double *)origin;
    tl_client_input input = overlap.shape ? send_filtered(client, QUERY_OF(OVERLAP, overlap, &overlap), filter) : 0;
    tl_pool_free(&pool);
    return input;
}

tl_client_input tl_client_inspect(tl_client *client, const char *body)
{
    if (!client)
        return 0;
    Tl__Inspect inspect = TL__INSPECT__INIT;
    inspect.body = (char *)body;
    return send_query(client, &QUERY_OF(INSPECT, inspect, &inspect));
}

tl_client_input tl_client_list_mechanisms(tl_client *client, const char *name, uint32_t skip)
{
    if (!client)
        return 0;
    Tl__ListMechanisms list = TL__LIST_MECHANISMS__INIT;
    list.name = (char *)name;
    TL_PUT(list, skip, skip);
    return send_query(client, &QUERY_OF(MECHANISMS, mechanisms, &list));
}

tl_client_input tl_client_ask_field(tl_client *client, const char *body)
{
    if (!client)
        return 0;
    Tl__AskField field = TL__ASK_FIELD__INIT;
    field.body = (char *)body;
    return send_query(client, &QUERY_OF(FIELD, field, &field));
}

tl_client_input tl_client_ask_outline(tl_client *client)
{
    return client ? send_query(client, &QUERY_OF(OUTLINE, outline, &(Tl__AskOutline)TL__ASK_OUTLINE__INIT)) : 0;
}

tl_client_input tl_client_ask_workings(tl_client *client)
{
    return client ? send_query(client, &QUERY_OF(WORKINGS, workings, &(Tl__AskWorkings)TL__ASK_WORKINGS__INIT)) : 0;
}

/* Hearing back */

static tl_client_found keep_found(tl_event_queue *events, uint32_t id, const char *name)
{
    return (tl_client_found){id, tl_events_keep(events, name)};
}

static void read_hit(tl_client_answer *answer, const Tl__Hit *hit, tl_event_queue *events)
{
    answer->body = keep_found(events, hit->id, hit->body);
    answer->shape = hit->shape;
    answer->distance = hit->distance;
    if (hit->n_point == 3 && hit->n_normal == 3) {
        memcpy(answer->point, hit->point, sizeof answer->point);
        memcpy(answer->normal, hit->normal, sizeof answer->normal);
    }
}

static void read_overlap(tl_client_answer *answer, const Tl__Found *found, tl_event_queue *events)
{
    tl_client_found *bodies = tl_pool_allocate(&events->pool, found->n_bodies, sizeof *bodies);
    for (size_t i = 0; i < found->n_bodies; i++)
        bodies[i] = keep_found(events, found->bodies[i]->id, found->bodies[i]->name);
    answer->bodies = bodies;
    answer->body_count = found->n_bodies;
    answer->total = found->count;
}

static void read_inspection(tl_client_answer *answer, const Tl__BodyState *body, tl_event_queue *events)
{
    answer->body = keep_found(events, body->id, body->name);
    answer->has_fuel = body->has_fuel;
    answer->fuel = body->fuel;
    answer->reading_count = body->rays ? body->rays->n_items : 0;
    tl_client_reading *readings = tl_pool_allocate(&events->pool, answer->reading_count, sizeof *readings);
    for (size_t i = 0; i < answer->reading_count; i++) {
        const Tl__RayReading *ray = body->rays->items[i];
        readings[i] = (tl_client_reading){tl_events_keep(events, ray->name), ray->distance,
                                          keep_found(events, ray->id, ray->body)};
    }
    answer->readings = readings;
    answer->ride = body->ride ? tl_keep_ride(body->ride, events) : NULL;
}

static const tl_client_answer *keep_answer(const Tl__Answer *message, tl_event_queue *events)
{
    tl_client_answer *answer = tl_pool_allocate(&events->pool, 1, sizeof *answer);
    answer->body.name = "";
    if (message->kind_case == TL__ANSWER__KIND_HIT)
        read_hit(answer, message->hit, events);
    else if (message->kind_case == TL__ANSWER__KIND_OVERLAP)
        read_overlap(answer, message->overlap, events);
    else if (message->kind_case == TL__ANSWER__KIND_BODY)
        read_inspection(answer, message->body, events);
    else if (message->kind_case == TL__ANSWER__KIND_MECHANISMS)
        tl_keep_mechanisms(answer, message->mechanisms, events);
    else if (message->kind_case == TL__ANSWER__KIND_FIELD)
        tl_keep_field(answer, message->field, message->tick, events);
    if (message->mechanism) {
        answer->mechanisms = tl_keep_mechanism(message->mechanism, events);
        answer->mechanism_count = 1;
    }
    return answer;
}

/* NULL for the answers that have a struct. */
static const char *keep_as_json(const Tl__Answer *message, tl_event_queue *events)
{
    tl_writer json = {0};
    if (message->kind_case == TL__ANSWER__KIND_OUTLINE)
        tl_json_write(&json, &message->outline->base);
    else if (message->kind_case == TL__ANSWER__KIND_WORKINGS)
        tl_json_write(&json, &message->workings->base);
    return json.text ? tl_writer_finish(&json, &events->pool) : NULL;
}

void tl_queries_receive(tl_queries *queries, const Tl__Reply *reply, tl_event_queue *events)
{
    if (queries->count == 0 || reply->question != queries->inputs[queries->first])
        return;
    queries->size -= queries->sizes[queries->first];
    queries->first = (queries->first + 1) % TL_WINDOW_COUNT;
    queries->count--;
    if (queries->abandoned > 0) {
        queries->abandoned--;
        return;
    }

    tl_client_event event = {
        .kind = TL_CLIENT_REFUSED, .input = reply->question, .text = reply->reason, .key = reply->key};
    if (reply->answer) {
        event.kind = TL_CLIENT_ANSWER;
        event.tick = reply->answer->tick;
        event.data = keep_as_json(reply->answer, events);
        event.answer = keep_answer(reply->answer, events);
    }
    tl_events_push(events, event);
}

void tl_queries_abandon(tl_queries *queries, const char *reason, tl_event_queue *events)
{
    for (size_t i = queries->abandoned; i < queries->count; i++)
        tl_events_refuse(events, queries->inputs[(queries->first + i) % TL_WINDOW_COUNT], reason, NULL);
    queries->abandoned = queries->count;
}
