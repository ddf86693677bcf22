/* What dogfight's rules cost: 200 rooms take turns on one thread, each with 4 players who fly and fire at full rate. */
#include <stdio.h>
#include <time.h>

#include "import/scene_file.h"
#include "proto/fields.h"
#include "rules/lua.h"

enum { ROOMS = 200, PLAYERS = 4, TICKS = 1200, TICKS_TO_RELOAD = 16 };

static double seconds_in_hooks, seconds_in_shots, shots;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool timed_call(void *rules, const tl_hook *hook, tl_error *error)
{
    double start = now();
    bool done = tl_lua_engine()->call(rules, hook, error);
    double spent = now() - start;
    seconds_in_hooks += spent;
    seconds_in_shots += hook->kind == TL_HOOK_MESSAGE ? spent : 0;
    shots += hook->kind == TL_HOOK_MESSAGE;
    return done;
}

static void play(tl_room *room, int tick)
{
    Tl__Join join = TL__JOIN__INIT;
    Tl__Send fire = TL__SEND__INIT;
    Tl__Throttle throttle = TL__THROTTLE__INIT;
    Tl__Command command = TL__COMMAND__INIT;
    tl_player_id player = 1 + (tl_player_id)tick % TICKS_TO_RELOAD;
    if (tick < PLAYERS) {
        command.action_case = TL__COMMAND__ACTION_JOIN;
        command.join = &join;
    } else if (player <= PLAYERS) {
        fire.name = "fire";
        command.action_case = TL__COMMAND__ACTION_SEND;
        command.send = &fire;
    } else {
        player = 1 + (player - 1) % PLAYERS;
        throttle.body = tl_room_body_description(room, tl_room_player(room, player)->bodies[0])->name;
        throttle.thruster = tick / PLAYERS % 2 ? "left" : "right";
        TL_GIVE(throttle, value, 1);
        command.action_case = TL__COMMAND__ACTION_THROTTLE;
        command.throttle = &throttle;
    }
    TL_GIVE(command, seen, tick - 6);
    tl_room_step(room, &(tl_room_input){player, &command}, 1, NULL, NULL);
}

int main(void)
{
    tl_scene_file file;
    tl_located_error located;
    if (!tl_scene_file_open_with(&file, "dogfight", SCENES, (tl_overrides){&(tl_override){"score_limit", 11, "1e6"}, 1},
                                 &located)) {
        fprintf(stderr, "%s\n", located.text);
        return 1;
    }
    tl_rules_engine engine = *tl_lua_engine();
    engine.call = timed_call;
    tl_room *rooms[ROOMS];
    double start = now();
    for (int i = 0; i < ROOMS; i++) {
        tl_error error;
        rooms[i] = tl_room_create(file.scene, &(tl_room_options){.engine = &engine}, &error);
        if (!rooms[i]) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    double created = now();
    for (int tick = 0; tick < TICKS; tick++)
        for (int i = 0; i < ROOMS; i++)
            play(rooms[i], tick);
    printf("to create a room: %.0f us\na tick: %.1f us, of which %.1f us in the hooks\n",
           (created - start) / ROOMS * 1e6, (now() - created) / ROOMS / TICKS * 1e6,
           seconds_in_hooks / ROOMS / TICKS * 1e6);
    printf("a shot: %.1f us\nthe other hooks: %.1f us a tick\n", seconds_in_shots / shots * 1e6,
           (seconds_in_hooks - seconds_in_shots) / ROOMS / TICKS * 1e6);
    bool has_ended = false;
    for (int i = 0; i < ROOMS; i++) {
        has_ended |= tl_room_ending(rooms[i]) != NULL;
        tl_room_destroy(rooms[i]);
    }
    tl_scene_file_close(&file);
    return has_ended;
}
