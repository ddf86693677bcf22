/* A game's loop, with printf for its renderer. It flies the scene `helicopter` for a second or two:
 *
 *     cc game_loop.c $(pkg-config --cflags --libs thrustline) -o game_loop
 *     ./game_loop 127.0.0.1:7777
 */
#include <stdio.h>
#include <thrustline/client.h>

enum { FRAMES = 90 };

/* Returns false once the connection has ended. */
static bool handle_events(tl_client *client, bool *failed)
{
    tl_client_event event;
    while (tl_client_poll(client, &event)) {
        if (event.kind == TL_CLIENT_REFUSED || event.kind == TL_CLIENT_FAILED) {
            fprintf(stderr, "%s\n", event.text);
            *failed = true;
        }
        if (event.kind == TL_CLIENT_LEFT || event.kind == TL_CLIENT_FAILED)
            return false;
    }
    return true;
}

/* Throttles stay as they are set, so a game sends them only when the stick has moved. */
static bool steer(tl_client *client, double turn)
{
    const tl_client_throttle throttles[] = {{"left", 1 - turn}, {"right", 1}};
    if (tl_client_set_throttles(client, "heli", throttles, 2, 0))
        return true;
    fprintf(stderr, "%s\n", tl_client_error(client));
    return false;
}

/* The player's own craft is predicted, and the other bodies are interpolated. */
static void draw(tl_client *client)
{
    tl_client_begin_frame(client);
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++) {
        bool predicted = tl_client_draw_body(client, body.id, &body) == TL_CLIENT_PREDICTED;
        printf("%s %.3f %.3f %.3f%s\n", body.name, body.position[0], body.position[1], body.position[2],
               predicted ? " predicted" : "");
    }
}

int main(int argc, char **argv)
{
    tl_client_options options = {.name = "pilot", .interpolate = true, .predict = true};
    tl_client *client = tl_client_open(argc > 1 ? argv[1] : "127.0.0.1:7777", &options);
    bool failed = false;
    for (int frame = 0; handle_events(client, &failed);) {
        if (tl_client_body_count(client) > 0 && frame < FRAMES) {
            if (frame == 0 || frame == FRAMES / 2)
                failed |= !steer(client, frame == 0 ? 0 : 0.5);
            draw(client);
            frame++;
        }
        if (frame == FRAMES || failed)
            tl_client_leave(client);
        tl_client_wait(client, 1.0 / 60); /* A game waits for its display here. */
    }

    tl_client_statistics statistics;
    tl_client_get_statistics(client, &statistics);
    printf("round trip %.1f ms\n", 1000 * statistics.round_trip);
    tl_client_close(client);
    return failed;
}
