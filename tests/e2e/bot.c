/* Plays pong or dogfight with the public header alone: bot pong|dogfight HOST:PORT PLAYERS, with THRUSTLINE_TOKEN set.
 * It prints a line of JSON for each message, and a last one with what it knew at the end. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "thrustline/client.h"

typedef struct bot {
    tl_client *client;
    tl_client_player self;
    tl_client_body body;
    double top_speed;
    double next_message; /* In the room's time. */
} bot;

static double clamp(double value)
{
    return fmax(-1, fmin(value, 1));
}

static void send_now_and_then(bot *me, const char *name, const char *data)
{
    if (tl_client_time(me->client) < me->next_message)
        return;
    me->next_message = tl_client_time(me->client) + 0.1;
    tl_client_send(me->client, name, data);
}

static bool property_is(const tl_client *client, const char *name, const char *word)
{
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\"", word);
    const char *value = tl_client_room_property(client, name);
    return value && strcmp(value, quoted) == 0;
}

/* East follows the ball, and west shuns it, so that rallies are short. */
static void play_pong(bot *me)
{
    tl_client_body ball;
    if (!tl_client_body_by_name(me->client, "ball", &ball))
        return;
    double wanted = strcmp(me->self.seat, "east") == 0 ? ball.position[1] : -ball.position[1];
    tl_client_set_throttles(me->client, me->body.name,
                            &(tl_client_throttle){"slide", clamp(0.6 * (wanted - me->body.position[1]))}, 1, 0);
    if (property_is(me->client, "phase", "serve") && property_is(me->client, "server", me->self.seat))
        send_now_and_then(me, "serve", NULL);
}

/* The way to the nearest craft of the other team. Returns its length, which is infinite if none is in sight. */
static double find_enemy(const bot *me, double *x, double *z)
{
    const char *team = strcmp(me->self.seat, "red") == 0 ? "blue" : "red";
    double nearest = INFINITY;
    tl_client_body other;
    for (size_t i = 0; tl_client_body_at(me->client, i, &other); i++) {
        double dx = other.position[0] - me->body.position[0], dz = other.position[2] - me->body.position[2];
        if (strncmp(other.name, team, strlen(team)) == 0 && hypot(dx, dz) < nearest) {
            nearest = hypot(dx, dz);
            *x = dx;
            *z = dz;
        }
    }
    return nearest;
}

static void play_dogfight(bot *me)
{
    double x = 0, z = 0, distance = find_enemy(me, &x, &z);
    if (isinf(distance))
        return;
    double heading = 2 * atan2(me->body.rotation[1], me->body.rotation[3]);
    double turn = 0.15 * remainder(atan2(x, z) - heading, 2 * M_PI), ahead = distance > 20 ? 0.4 : -0.4;
    const tl_client_throttle throttles[] = {{"left", clamp(ahead - turn)}, {"right", clamp(ahead + turn)}};
    tl_client_set_throttles(me->client, me->body.name, throttles, 2, 0);
    char shot[96];
    snprintf(shot, sizeof shot, "{direction: [%.3f, 0, %.3f]}", x, z);
    send_now_and_then(me, "fire", shot);
}

static bool find_own_body(bot *me)
{
    me->self = tl_client_self(me->client);
    if (me->self.body_count == 0 || !tl_client_body_by_id(me->client, me->self.bodies[0], &me->body))
        return false;
    const double *velocity = me->body.velocity;
    me->top_speed = fmax(me->top_speed, hypot(hypot(velocity[0], velocity[1]), velocity[2]));
    return true;
}

static void print_farewell(const bot *me, const tl_client_ending *ending)
{
    tl_client_player self = tl_client_self(me->client);
    const char *score = tl_client_room_property(me->client, "score");
    const char *own = tl_client_player_property(me->client, self.id, NULL);
    printf("{\"seat\": \"%s\", \"top_speed\": %g, \"score\": %s, \"properties\": %s, \"result\": %s}\n", self.seat,
           me->top_speed, score ? score : "null", own ? own : "null", ending ? ending->result : "null");
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    void (*play)(bot *) = strcmp(argv[1], "pong") == 0 ? play_pong : play_dogfight;
    size_t players = strtoul(argv[3], NULL, 10);
    bot me = {.client = tl_client_open(
                  argv[2], &(tl_client_options){.token = getenv("THRUSTLINE_TOKEN"), .connect_timeout = 30})};
    tl_client_event event = {0};
    while (event.kind != TL_CLIENT_LEFT && event.kind != TL_CLIENT_FAILED) {
        if (!tl_client_poll(me.client, &event))
            tl_client_wait(me.client, 0.1);
        else if (event.kind == TL_CLIENT_MESSAGE)
            printf("{\"name\": \"%s\", \"data\": %s}\n", event.name, event.data);
        else if (event.kind == TL_CLIENT_SNAPSHOT && tl_client_player_count(me.client) == players && find_own_body(&me))
            play(&me);
    }
    print_farewell(&me, event.ending);
    if (event.kind == TL_CLIENT_FAILED)
        fprintf(stderr, "bot: %s\n", event.text);
    tl_client_close(me.client);
    return event.kind == TL_CLIENT_FAILED;
}
