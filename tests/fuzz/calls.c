#include "calls.h"

#include <sanitizer/asan_interface.h>
#include <string.h>

#include "fuzz.h"

/* Asking */

static void fetch_all(tl_client *client)
{
    tl_client_body body;
    tl_client_shape shape;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++)
        for (uint32_t j = 0; tl_client_body_shape(client, body.id, j, &shape); j++)
            if (shape.geometry)
                tl_client_fetch_geometry(client, shape.geometry);
}

static void act(tl_client *client, call which)
{
    tl_client_body last = {.name = "none"};
    tl_client_body_at(client, tl_client_body_count(client) - 1, &last);
    if (which == THROTTLE)
        tl_client_set_throttles(client, last.name, &(tl_client_throttle){"main", 1}, 1, 3);
    else if (which == GIMBAL)
        tl_client_set_gimbals(client, last.name, &(tl_client_gimbal){"main", {0.1, 1, 0}}, 1, 3);
    else if (which == PUSH)
        tl_client_add_force(client, last.name, &(tl_client_push){.vector = {1, 0, 0}}, 9);
    else if (which == SEND)
        tl_client_send(client, "fire", "{\"power\": 1}");
    else if (which == SPAWN)
        tl_client_spawn(client, TL_CLIENT_BODY, "{position: [0, 3, 0], shapes: [{sphere: {radius: 1}}]}");
    else if (which == REMOVE)
        tl_client_remove_by_id(client, last.id);
    else if (which == NARROW)
        tl_client_set_interest(client, &(tl_client_interest){.radius = 1, .center = {40, 0, 0}});
    else if (which == STEP)
        tl_client_step(client, 2);
    else if (which == INSPECT)
        tl_client_inspect(client, tl_client_body_at(client, 1, &last) ? last.name : "none");
}

static void ask_world(tl_client *client, call which)
{
    if (which == CAST_RAY)
        tl_client_cast_ray(client, &(tl_client_path){{0, 9, 0}, {0, -1, 0}, 20}, NULL);
    else if (which == OVERLAP)
        tl_client_overlap(client, "{sphere: {radius: 9}}", (double[3]){0}, NULL);
    else if (which == ASK_MECHANISMS)
        tl_client_list_mechanisms(client, NULL, 0);
    else if (which == ASK_FIELD)
        tl_client_ask_field(client, "car");
    else if (which == ASK_OUTLINE)
        tl_client_ask_outline(client);
    else if (which == FETCH)
        fetch_all(client);
    else if (which == FINISH)
        tl_client_finish(client, "[1]");
}

static void ask_lobby(tl_client *client, call which)
{
    if (which == ASK_STATUS)
        tl_client_ask_status(client);
    else if (which == LIST_ROOMS)
        tl_client_list_rooms(client, false, 0);
    else if (which == LIST_SCENES)
        tl_client_list_scenes(client);
    else if (which == PAUSE)
        tl_client_pause_room(client, NULL);
    else if (which == RESET)
        tl_client_reset_room(client, NULL, NULL);
    else if (which == OPEN_BATCH)
        tl_client_open_batch(client, &(tl_client_batch_options){.scene = "game", .rooms = 2});
    else if (which == STEP_BATCH)
        tl_client_step_batch(client, (double[2]){1, 0}, 2, 2, NULL, 0);
}

void make_call(tl_client *client, call which)
{
    act(client, which);
    ask_world(client, which);
    ask_lobby(client, which);
}

/* Reading */

#define READ_LIST(items, count) \
    REQUIRE((count) == 0 || ((items) && !__asan_region_is_poisoned((void *)(items), (count) * sizeof *(items))))

static void read_text_of(const char *text)
{
    REQUIRE(text);
    READ_LIST(text, strlen(text) + 1);
}

static void read_texts(const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        read_text_of(texts[i]);
}

static void read_ending(const tl_client_ending *ending)
{
    if (ending)
        read_texts(WORDS(ending->cause, ending->result, ending->reason), 3);
}

static void read_mechanism(const tl_client_mechanism *mechanism)
{
    read_text_of(mechanism->name);
    for (size_t i = 0; i < mechanism->coordinate_count; i++)
        read_text_of(mechanism->coordinates[i].name);
    for (size_t i = 0; i < mechanism->body_count; i++)
        read_text_of(mechanism->bodies[i].body.name);
    for (size_t i = 0; i < mechanism->constraint_count; i++)
        read_text_of(mechanism->constraints[i].name);
}

static void read_answer(const tl_client_answer *answer)
{
    for (size_t i = 0; i < answer->body_count; i++)
        read_text_of(answer->bodies[i].name);
    for (size_t i = 0; i < answer->reading_count; i++)
        read_texts(WORDS(answer->readings[i].ray, answer->readings[i].body.name), 2);
    for (size_t i = 0; i < answer->mechanism_count; i++)
        read_mechanism(&answer->mechanisms[i]);
    if (!answer->field)
        return;
    tl_client_flight flight;
    if (answer->field->rate <= 1000) {
        tl_client_aim(answer->field, (double[3]){0, 1, 0}, (double[3]){0.1, 1, 0}, 0.05, &flight);
        tl_client_free_flight(&flight);
    }
}

static void read_geometry(const tl_client_geometry *geometry)
{
    READ_LIST(geometry->points, 3 * geometry->point_count);
    READ_LIST(geometry->heights, (size_t)geometry->columns * geometry->rows);
    for (size_t i = 0; i < 3 * geometry->triangle_count; i++)
        REQUIRE(geometry->indices[i] < geometry->point_count);
}

static void read_response(const tl_client_response *response)
{
    read_texts(response->scenes, response->scene_count);
    for (size_t i = 0; i < response->room_count; i++) {
        read_texts(WORDS(response->rooms[i].name, response->rooms[i].scene), 2);
        read_ending(response->rooms[i].ending);
    }
}

static void read_batch(const tl_client_batch *batch)
{
    read_texts(batch->columns, batch->column_count);
    READ_LIST(batch->controls, batch->control_count);
    READ_LIST(batch->values, batch->room_count * batch->column_count);
    for (size_t i = 0; i < batch->room_count; i++)
        read_ending(batch->endings[i]);
}

void read_event(const tl_client_event *event)
{
    const char *texts[] = {event->text, event->a,    event->b,    event->joint,  event->reason,
                           event->key,  event->name, event->data, event->player, event->mechanism};
    read_texts(texts, COUNT(texts));
    read_ending(event->ending);
    if (event->answer)
        read_answer(event->answer);
    if (event->geometry)
        read_geometry(event->geometry);
    if (event->response)
        read_response(event->response);
    if (event->batch)
        read_batch(event->batch);
    if (event->status)
        READ_LIST(event->status->tick_times, event->status->tick_time_count);
}

static void read_body(const tl_client *client, const tl_client_body *body)
{
    tl_client_body other;
    read_text_of(body->name);
    REQUIRE(tl_client_body_by_id(client, body->id, &other) && other.id == body->id);
    tl_client_body_by_name(client, body->name, &other);
    tl_client_draw_body(client, body->id, &other);
    tl_client_predicted_body(client, body->id, &other);
    tl_client_body_property(client, body->id, "color");
    for (uint32_t i = 0; i < body->thruster_count; i++)
        read_text_of(tl_client_thruster_name(client, body->id, i));
    for (uint32_t i = 0; i < body->shape_count; i++)
        REQUIRE(tl_client_body_shape(client, body->id, i, &(tl_client_shape){0}));
}

void read_world(const tl_client *client)
{
    tl_client_body body;
    for (size_t i = 0; i < tl_client_body_count(client); i++) {
        REQUIRE(tl_client_body_at(client, i, &body));
        read_body(client, &body);
    }
    tl_client_player player = tl_client_self(client);
    for (size_t i = 0; tl_client_player_at(client, i, &player); i++) {
        read_texts(WORDS(player.name, player.seat), 2);
        READ_LIST(player.bodies, player.body_count);
        tl_client_player_property(client, player.id, "fired");
    }
    tl_client_room_property(client, "last");
    tl_client_time(client);
    tl_client_server_time(client);
}

void describe_world(tl_client *client)
{
    read_world(client);
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++)
        read_text_of(tl_client_describe_body(client, body.id));
}
