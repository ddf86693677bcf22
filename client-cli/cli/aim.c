/* The command that asks for the scene's field, and works out a flight through it. */
#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "grid.h"
#include "proto/fields.h"
#include "proto/json.h"
#include "query.pb-c.h"
#include "session.h"

enum { LEGS_SHOWN = 10 };

typedef struct shot {
    const char *body; /* In place of `from`. */
    tl_cli_vector from, to;
    double seconds;
    bool json;
} shot;

static double time_at(const shot *wish, const tl_client_flight *flight, size_t point)
{
    return wish->seconds * (double)point / (double)(flight->point_count - 1);
}

static void print_json(const shot *wish, tl_client_flight *flight, uint64_t tick)
{
    tl_pool pool = {0};
    Tl__FlightLine line = TL__FLIGHT_LINE__INIT;
    TL_GIVE(line, tick, tick);
    TL_GIVE(line, action, flight->action);
    line.n_velocity = 3;
    line.velocity = flight->velocity;
    line.n_path = flight->point_count;
    line.path = tl_pool_allocate(&pool, line.n_path, sizeof(Tl__Waypoint *));
    for (size_t i = 0; i < line.n_path; i++) {
        line.path[i] = tl_pool_message(&pool, &tl__waypoint__descriptor);
        TL_GIVE(*line.path[i], time, time_at(wish, flight, i));
        line.path[i]->n_position = 3;
        line.path[i]->position = flight->path[i];
    }
    tl_json_print(stdout, &line.base);
    putchar('\n');
    tl_pool_free(&pool);
}

static void print_table(const shot *wish, const tl_client_flight *flight, uint64_t tick)
{
    const double *velocity = flight->velocity;
    printf("tick %" PRIu64 ", leave with velocity %.7g,%.7g,%.7g m/s\n", tick, velocity[0] + 0.0, velocity[1] + 0.0,
           velocity[2] + 0.0);
    tl_grid grid = {.headings = (const char *[]){">time (s)", ">position x", ">y", ">z", NULL}};
    size_t steps = flight->point_count - 1, legs = steps < LEGS_SHOWN ? steps : LEGS_SHOWN;
    for (size_t leg = 0; legs > 0 && leg <= legs; leg++) {
        size_t point = leg * steps / legs;
        tl_grid_numbers(&grid, (double[]){time_at(wish, flight, point)}, 1, 3);
        tl_grid_numbers(&grid, flight->path[point], 3, 3);
    }
    tl_grid_flush(&grid, stdout);
}

static void aim(tl_session *session, const shot *wish, const tl_client_event *event)
{
    const tl_client_field *field = event->answer->field;
    if (!field) {
        tl_session_fail(session, "the server's answer holds no field");
        return;
    }
    tl_client_flight flight;
    const double *from = wish->body ? field->center : wish->from.values;
    if (tl_client_aim(field, from, wish->to.values, wish->seconds, &flight) != TL_CLIENT_AIMED) {
        tl_session_fail(session, flight.reason);
        return;
    }
    if (wish->json)
        print_json(wish, &flight, event->tick);
    else
        print_table(wish, &flight, event->tick);
    tl_cli_flush(session->cli);
    tl_client_free_flight(&flight);
}

int tl_run_aim(tl_cli *cli)
{
    shot wish = {0};
    const tl_cli_option options[] = {
        {"to", "X Y Z", "where to arrive", tl_cli_xyz, &wish.to},
        {"in", "TIME", "how long the flight takes", tl_cli_time, &wish.seconds},
        {"json", NULL, "print a line of JSON", tl_cli_flag, &wish.json},
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 3))
        return cli->status;
    tl_error error;
    if (cli->word_count == 1)
        wish.body = cli->words[0];
    else if (cli->word_count == 2)
        return tl_cli_usage_error(cli, "the start is a body's name or X Y Z, not two words");
    else if (!tl_cli_xyz(cli->words, &wish.from, &error))
        return tl_cli_usage_error(cli, "the start: %s", error.message);
    if (!wish.to.given || wish.seconds == 0)
        return tl_cli_usage_error(cli, "%s is required", wish.to.given ? "--in TIME" : "--to X Y Z");

    tl_session session;
    tl_client_event event;
    if (tl_session_visit(&session, cli) &&
        tl_session_await_answer(&session, tl_client_ask_field(session.client, wish.body), &event))
        aim(&session, &wish, &event);
    return tl_session_leave(&session);
}
