/* The commands that a backend gives from the lobby: rooms, scenes, create, pause, resume, reset, close and result. */
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "grid.h"
#include "label.h"
#include "lobby.pb-c.h"
#include "proto/clock.h"
#include "proto/fields.h"
#include "proto/json.h"
#include "scoreboard.h"
#include "session.h"

/* Waiting inside the room would keep it from ending as empty, so `result --wait` asks this often from outside. */
static const double RESULT_PERIOD = 0.1;

static const uint64_t NO_SEED = UINT64_MAX;

static bool enter_lobby(tl_session *session, tl_cli *cli)
{
    return tl_session_open(session, cli, (tl_client_options){.lobby = true});
}

static tl_cli_option json_option(bool *json)
{
    return (tl_cli_option){"json", NULL, "print the room as JSON", tl_cli_flag, json};
}

static void print_label(const char *text)
{
    tl_label_print(stdout, text, INT_MAX);
    putchar('\n');
}

static void print_room_line(const tl_client_room *room)
{
    tl_pool pool = {0};
    Tl__RoomState line = TL__ROOM_STATE__INIT;
    line.name = (char *)room->name;
    line.scene = (char *)room->scene;
    TL_GIVE(line, rate, room->rate);
    TL_GIVE(line, tick, room->tick);
    TL_GIVE(line, seed, room->seed);
    TL_GIVE(line, paused, room->paused);
    TL_GIVE(line, clients, room->clients);
    TL_GIVE(line, seats, room->seats);
    TL_GIVE(line, seated, room->seated);
    TL_GIVE(line, late_ticks, room->late_ticks);
    TL_GIVE(line, lockstep, room->lockstep);
    line.ending = room->ending ? tl_describe_ending(room->ending, &pool) : NULL;
    tl_json_print(stdout, &line.base);
    putchar('\n');
    tl_pool_free(&pool);
}

/* The room that the only request under way is about, or NULL after a failure. */
static const tl_client_room *await_room(tl_session *session, tl_client_input request)
{
    tl_client_event event;
    if (!tl_session_await_answer(session, request, &event))
        return NULL;
    if (event.response->room_count == 0)
        tl_session_fail(session, "the server's response names no room");
    return event.response->room_count > 0 ? event.response->rooms : NULL;
}

/* Lists */

static void add_row(tl_grid *grid, const tl_client_room *room)
{
    char seats[32] = "";
    if (room->seats > 0)
        snprintf(seats, sizeof seats, "%" PRIu32 "/%" PRIu32, room->seated, room->seats);
    const tl_client_ending *ending = room->ending;
    tl_grid_text(grid, room->name);
    tl_grid_text(grid, room->scene);
    tl_grid_whole(grid, room->tick);
    tl_grid_whole(grid, room->late_ticks);
    tl_grid_whole(grid, room->clients);
    tl_grid_text(grid, seats);
    if (ending)
        tl_grid_words(
            grid,
            (const char *[]){ending->cause, strcmp(ending->result, "null") != 0 ? ending->result : ending->reason}, 2);
    else if (room->lockstep)
        tl_grid_text(grid, room->paused ? "lockstep, paused" : "lockstep");
    else
        tl_grid_text(grid, room->paused ? "paused" : "running");
}

static void list_rooms(tl_session *session, bool ended, bool json)
{
    tl_grid grid = {.headings =
                        (const char *[]){"room", "scene", ">tick", ">late", ">clients", ">seats", "status", NULL}};
    tl_client_event event;
    uint32_t listed = 0;
    while (tl_session_await_answer(session, tl_client_list_rooms(session->client, ended, listed), &event)) {
        const tl_client_response *page = event.response;
        for (size_t i = 0; i < page->room_count; i++) {
            if (json)
                print_room_line(&page->rooms[i]);
            else
                add_row(&grid, &page->rooms[i]);
        }
        listed += (uint32_t)page->room_count;
        if (page->room_count == 0 || listed >= page->total)
            break;
    }
    if (!json && (listed > 0 || session->status == TL_EXIT_DONE))
        tl_grid_flush(&grid, stdout);
}

int tl_run_rooms(tl_cli *cli)
{
    bool ended = false, json = false;
    const tl_cli_option options[] = {
        {"ended", NULL, "those that have ended, newest first", tl_cli_flag, &ended},
        {"json", NULL, "print a line of JSON for each", tl_cli_flag, &json},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, 0))
        return cli->status;
    tl_session session;
    if (enter_lobby(&session, cli))
        list_rooms(&session, ended, json);
    return tl_session_leave(&session);
}

static void print_scene(const char *name, bool json)
{
    if (!json) {
        print_label(name);
        return;
    }
    fputs("{\"name\": ", stdout);
    tl_json_print_string(stdout, name);
    puts("}");
}

int tl_run_scenes(tl_cli *cli)
{
    bool json = false;
    const tl_cli_option options[] = {{"json", NULL, "print a line of JSON for each", tl_cli_flag, &json}, {0}};
    if (!tl_cli_parse(cli, options, 0, 0))
        return cli->status;
    tl_session session;
    tl_client_event event;
    if (enter_lobby(&session, cli) && tl_session_await_answer(&session, tl_client_list_scenes(session.client), &event))
        for (size_t i = 0; i < event.response->scene_count; i++)
            print_scene(event.response->scenes[i], json);
    return tl_session_leave(&session);
}

/* Creating */

typedef struct overrides {
    tl_client_override *items;
    size_t count, capacity;
} overrides;

/* Splits the word in place. */
static bool read_override(char *const *words, void *target, tl_error *error)
{
    overrides *list = target;
    char *equals = strchr(words[0], '=');
    if (!equals || equals == words[0] || equals[1] == '\0')
        return tl_fail(error, "\"%s\" is not NAME=VALUE, such as points=5", words[0]);
    *equals = '\0';
    list->items = tl_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = (tl_client_override){words[0], equals + 1};
    return true;
}

static bool read_players(char *const *words, void *target, tl_error *error)
{
    return tl_cli_count(words, target, error) &&
           (*(uint64_t *)target <= UINT32_MAX || tl_fail(error, "%s is too many players", words[0]));
}

static int create(tl_cli *cli, const tl_client_room_options *wanted, bool json)
{
    if (wanted->step_timeout > 0 && !wanted->lockstep)
        return tl_cli_usage_error(cli, "--step-timeout needs --lockstep");
    tl_session session;
    const tl_client_room *room =
        enter_lobby(&session, cli) ? await_room(&session, tl_client_create_room(session.client, wanted)) : NULL;
    if (room && json)
        print_room_line(room);
    else if (room)
        print_label(room->name);
    return tl_session_leave(&session);
}

int tl_run_create(tl_cli *cli)
{
    overrides parameters = {0};
    uint64_t seed = NO_SEED;
    uint64_t lockstep = 0;
    double empty_for = 0, step_timeout = 0;
    bool json = false;
    const tl_cli_option options[] = {
        {"set", "NAME=VALUE", "override a parameter of the scene; may be repeated", read_override, &parameters},
        {"seed", "N", "of the rules' random numbers (default: the scene's, or any)", tl_cli_whole, &seed},
        {"empty-for", "TIME", "end it after this long without a client (default: the server's)", tl_cli_time,
         &empty_for},
        {"lockstep", "N", "step when its players ask, once N have joined", read_players, &lockstep},
        {"step-timeout", "TIME", "how long they wait for one who has not asked (default: 5s)", tl_cli_time,
         &step_timeout},
        json_option(&json),
        {0},
    };
    if (tl_cli_parse(cli, options, 0, 1)) {
        const tl_client_room_options wanted = {.name = ((const tl_caller *)cli->program->context)->room,
                                               .scene = cli->word_count > 0 ? cli->words[0] : NULL,
                                               .parameters = parameters.items,
                                               .parameter_count = parameters.count,
                                               .seed = seed != NO_SEED ? &seed : NULL,
                                               .empty_for = empty_for > 0 ? &empty_for : NULL,
                                               .lockstep = (uint32_t)lockstep,
                                               .step_timeout = step_timeout};
        cli->status = create(cli, &wanted, json);
    }
    free(parameters.items);
    return cli->status;
}

/* One room */

/* Reads the options, and the room from the only word or from --room. With neither it is NULL. */
static bool parse_with_room(tl_cli *cli, const tl_cli_option *options, const char **room)
{
    if (!tl_cli_parse(cli, options, 0, 1))
        return false;
    const char *option = ((const tl_caller *)cli->program->context)->room;
    *room = cli->word_count > 0 ? cli->words[0] : option;
    if (!option || strcmp(option, *room) == 0)
        return true;
    cli->status = tl_cli_usage_error(cli, "the room is given twice, as \"%s\" and \"%s\"", option, *room);
    return false;
}

static void see_done(tl_session *session, tl_client_input request, bool json)
{
    const tl_client_room *room = await_room(session, request);
    if (room && json)
        print_room_line(room);
}

static int run_request(tl_cli *cli, tl_client_input (*request)(tl_client *client, const char *room))
{
    bool json = false;
    const char *room;
    const tl_cli_option options[] = {json_option(&json), {0}};
    if (!parse_with_room(cli, options, &room))
        return cli->status;
    tl_session session;
    if (enter_lobby(&session, cli))
        see_done(&session, request(session.client, room), json);
    return tl_session_leave(&session);
}

int tl_run_pause(tl_cli *cli)
{
    return run_request(cli, tl_client_pause_room);
}

int tl_run_resume(tl_cli *cli)
{
    return run_request(cli, tl_client_resume_room);
}

int tl_run_close(tl_cli *cli)
{
    return run_request(cli, tl_client_close_room);
}

/* A shell's next command must not see the old world, and the response can overtake the news of the reset. */
static void reset(tl_session *session, const char *room, const uint64_t *seed, bool json)
{
    const tl_session *shell = session->lender;
    const char *own = tl_client_room_name(session->client);
    bool is_own = shell && *own && (!room || strcmp(room, own) == 0);
    unsigned before = is_own ? shell->resets : 0;
    see_done(session, tl_client_reset_room(session->client, room, seed), json);
    for (tl_client_event event; is_own && shell->resets == before && tl_session_next(session, &event);)
        continue;
}

int tl_run_reset(tl_cli *cli)
{
    uint64_t seed = NO_SEED;
    bool json = false;
    const char *room;
    const tl_cli_option options[] = {
        {"seed", "N", "of the rules' random numbers (default: the one that it had)", tl_cli_whole, &seed},
        json_option(&json),
        {0},
    };
    if (!parse_with_room(cli, options, &room))
        return cli->status;
    tl_session session;
    if (enter_lobby(&session, cli))
        reset(&session, room, seed != NO_SEED ? &seed : NULL, json);
    return tl_session_leave(&session);
}

static const tl_client_room *await_ending(tl_session *session, const char *name, double seconds)
{
    double deadline = tl_now() + seconds;
    for (const tl_client_room *room; (room = await_room(session, tl_client_ask_room(session->client, name)));) {
        if (room->ending)
            return room;
        if (tl_now() >= deadline) {
            session->status = tl_cli_fail(session->cli, "the room \"%s\" has not ended%s", room->name,
                                          seconds > 0 ? " in that time" : "; --wait waits for that");
            break;
        }
        tl_session_limit(session, RESULT_PERIOD);
        for (tl_client_event event; tl_session_next(session, &event);)
            continue;
        tl_session_limit(session, INFINITY);
        if (tl_session_has_stopped(session))
            break;
    }
    return NULL;
}

int tl_run_result(tl_cli *cli)
{
    bool wait = false, json = false;
    double seconds = 0;
    const char *name;
    const tl_cli_option options[] = {
        {"wait", NULL, "wait until it has ended", tl_cli_flag, &wait},
        {"for", "TIME", "wait, but no longer than this", tl_cli_time, &seconds},
        json_option(&json),
        {0},
    };
    if (!parse_with_room(cli, options, &name))
        return cli->status;
    tl_session session;
    const tl_client_room *room =
        enter_lobby(&session, cli) ? await_ending(&session, name, wait && seconds == 0 ? INFINITY : seconds) : NULL;
    if (room && json)
        print_room_line(room);
    else if (room)
        tl_print_ending(room->ending, stdout);
    return tl_session_leave(&session);
}
