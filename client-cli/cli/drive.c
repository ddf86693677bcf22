/* The commands that act on a body: throttle, gimbal, force and impulse. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "proto/memory.h"
#include "report.h"
#include "signals.h"

typedef enum order_kind { THROTTLE, GIMBAL, FORCE, IMPULSE } order_kind;

/* What the command line asks for. The body is its first word. */
typedef struct order {
    order_kind kind;
    tl_client_throttle *throttles;
    size_t throttle_count;
    const char *thruster; /* The one to swing, to `vector`. */
    tl_cli_vector vector, point;
    bool local;
    double seconds;
    double every; /* s between two printings of the body. With 0, it is printed only at the end. */
    bool json;
} order;

static tl_cli_option for_option(order *wish)
{
    return (tl_cli_option){"for", "TIME", "how long, such as 500ms, 2s or 5m (default: 1s)", tl_cli_time,
                           &wish->seconds};
}

static tl_cli_option every_option(order *wish)
{
    return (tl_cli_option){"every", "TIME", "print the body this often (default: only at the end)", tl_cli_time,
                           &wish->every};
}

static tl_cli_option at_option(order *wish)
{
    return (tl_cli_option){"at", "X Y Z", "where it acts (default: the center of mass)", tl_cli_xyz, &wish->point};
}

static tl_cli_option local_option(order *wish)
{
    return (tl_cli_option){"local", NULL, "read X Y Z and --at in the body's frame, not the world's", tl_cli_flag,
                           &wish->local};
}

static tl_cli_option json_option(order *wish)
{
    return (tl_cli_option){"json", NULL, "print the body as JSON", tl_cli_flag, &wish->json};
}

static tl_client_input send_gimbal(tl_client *client, const char *body, const order *wish, uint32_t ticks)
{
    tl_client_gimbal gimbal = {.thruster = wish->thruster};
    memcpy(gimbal.direction, wish->vector.values, sizeof gimbal.direction);
    tl_client_input input = tl_client_set_gimbals(client, body, &gimbal, 1, ticks);
    if (!input || wish->throttle_count == 0)
        return input;
    return tl_client_set_throttles(client, body, wish->throttles, wish->throttle_count, ticks) ? input : 0;
}

static tl_client_input send_order(tl_client *client, const char *body, const order *wish, uint32_t ticks)
{
    if (wish->kind == GIMBAL)
        return send_gimbal(client, body, wish, ticks);
    if (wish->kind == THROTTLE)
        return tl_client_set_throttles(client, body, wish->throttles, wish->throttle_count, ticks);
    tl_client_push push = {.local = wish->local, .has_point = wish->point.given, .local_point = wish->local};
    memcpy(push.vector, wish->vector.values, sizeof push.vector);
    memcpy(push.point, wish->point.values, sizeof push.point);
    return wish->kind == FORCE ? tl_client_add_force(client, body, &push, ticks)
                               : tl_client_apply_impulse(client, body, &push);
}

static bool start(tl_session *session, const char *body, const order *wish)
{
    double ticks = fmax(1, round(wish->seconds * tl_client_rate(session->client)));
    if (ticks > UINT32_MAX)
        return tl_session_fail(session, "--for is too long: a command lasts at most 4294967295 ticks");
    return tl_session_expect(session, send_order(session->client, body, wish, (uint32_t)ticks));
}

static void note_release(tl_session *session, const order *wish)
{
    if (wish->kind == FORCE)
        tl_session_fail(session, "the server heard nothing from here for a second, and ended the force early");
    else if (wish->kind != IMPULSE)
        tl_cli_fail(session->cli, "the server heard nothing from here for a second, and let go; resuming");
}

/* Stays until the order has lasted its ticks and the mirror shows what it did. */
static void see_through(tl_session *session, const order *wish, tl_report *report)
{
    bool finished = false;
    uint64_t end_tick = 0;
    tl_client_body body;
    tl_client_body_by_name(session->client, report->names[0], &body);
    tl_client_event event;
    while (tl_session_next(session, &event)) {
        if (event.kind == TL_CLIENT_REFUSED) {
            tl_session_fail(session, event.text);
        } else if (tl_client_tick(session->client) == 0) {
            continue; /* The mirror is empty, and the news of a reset comes next. */
        } else if (!tl_client_body_by_id(session->client, body.id, &body)) {
            tl_session_fail(session, "the body was removed before the command had ended");
        } else if (event.kind == TL_CLIENT_RELEASED && !finished) {
            note_release(session, wish);
        } else if (event.kind == TL_CLIENT_FINISHED) {
            finished = true;
            end_tick = event.tick;
        } else if (wish->every > 0 && !finished && (event.kind == TL_CLIENT_APPLIED || report->started)) {
            tl_report_offer(report, session);
        }
        if (finished && tl_client_tick(session->client) >= end_tick) {
            tl_report_print(report, session);
            return;
        }
    }
}

static int carry_out(tl_cli *cli, const order *wish)
{
    tl_report report = {
        .style = wish->json ? TL_REPORT_JSON : TL_REPORT_LOG,
        .names = cli->words,
        .name_count = 1,
        .every = wish->every,
    };
    tl_session session;
    if (tl_session_act(&session, cli) && tl_report_check_names(&report, &session) &&
        start(&session, cli->words[0], wish) && !tl_session_defers(&session)) {
        see_through(&session, wish, &report);
        /* Only letting go ends a force early. A shell outlasts the command, and keeps the body. */
        if (session.lender && tl_interrupted() && tl_client_release(session.client))
            tl_client_take(session.client, cli->words[0]);
    }
    tl_report_end(&report);
    return tl_session_leave(&session);
}

/* Splits the word in place, at its last equals sign, since a name may hold one and a number cannot. */
static bool add_throttle(order *wish, char *word, tl_error *error)
{
    char *equals = strrchr(word, '=');
    if (!equals || equals == word)
        return tl_fail(error, "\"%s\" is not THRUSTER=VALUE; write it like left=0.5", word);
    *equals = '\0';
    for (size_t i = 0; i < wish->throttle_count; i++)
        if (strcmp(wish->throttles[i].thruster, word) == 0)
            return tl_fail(error, "thruster \"%s\" is given twice", word);

    tl_client_throttle *throttle = &wish->throttles[wish->throttle_count++];
    throttle->thruster = word;
    char *value = equals + 1;
    tl_error cause;
    return tl_cli_number(&value, &throttle->value, &cause) ||
           tl_fail(error, "the throttle of \"%s\": %s", word, cause.message);
}

int tl_run_throttle(tl_cli *cli)
{
    order wish = {.kind = THROTTLE, .seconds = 1};
    const tl_cli_option options[] = {for_option(&wish), every_option(&wish), json_option(&wish), {0}};
    if (!tl_cli_parse(cli, options, 2, INT_MAX))
        return cli->status;

    wish.throttles = tl_allocate((size_t)cli->word_count, sizeof *wish.throttles);
    tl_error error;
    bool understood = true;
    for (int i = 1; understood && i < cli->word_count; i++)
        understood = add_throttle(&wish, cli->words[i], &error);
    int status = understood ? carry_out(cli, &wish) : tl_cli_usage_error(cli, "%s", error.message);
    free(wish.throttles);
    return status;
}

int tl_run_gimbal(tl_cli *cli)
{
    tl_client_throttle throttle = {.value = NAN};
    order wish = {.kind = GIMBAL, .seconds = 1, .throttles = &throttle};
    const tl_cli_option options[] = {
        {"throttle", "VALUE", "hold this thruster's throttle too", tl_cli_number, &throttle.value},
        for_option(&wish),
        every_option(&wish),
        json_option(&wish),
        {0},
    };
    if (!tl_cli_parse(cli, options, 5, 5))
        return cli->status;
    tl_error error;
    if (!tl_cli_xyz(cli->words + 2, &wish.vector, &error))
        return tl_cli_usage_error(cli, "the direction: %s", error.message);
    wish.thruster = throttle.thruster = cli->words[1];
    wish.throttle_count = !isnan(throttle.value);
    return carry_out(cli, &wish);
}

static int run_push(tl_cli *cli, const tl_cli_option *options, order *wish)
{
    if (!tl_cli_parse(cli, options, 4, 4))
        return cli->status;
    tl_error error;
    if (!tl_cli_xyz(cli->words + 1, &wish->vector, &error))
        return tl_cli_usage_error(cli, "the %s: %s", cli->command->name, error.message);
    return carry_out(cli, wish);
}

int tl_run_force(tl_cli *cli)
{
    order wish = {.kind = FORCE, .seconds = 1};
    const tl_cli_option options[] = {
        at_option(&wish), local_option(&wish), for_option(&wish), every_option(&wish), json_option(&wish), {0},
    };
    return run_push(cli, options, &wish);
}

int tl_run_impulse(tl_cli *cli)
{
    order wish = {.kind = IMPULSE};
    const tl_cli_option options[] = {at_option(&wish), local_option(&wish), json_option(&wish), {0}};
    return run_push(cli, options, &wish);
}
