#include <locale.h>
#include <stdlib.h>

#include "caller.h"
#include "commands.h"

int main(int argc, char **argv)
{
    /* Names are UTF-8 whatever the user's locale is, and wcwidth knows their widths only in such a locale. */
    setlocale(LC_CTYPE, "C.UTF-8");

    static const tl_cli_command commands[] = {
        {"state", "[BODY...]", "print the world once, or the named bodies", tl_run_state},
        {"watch", "[BODY...]", "follow the world, or the named bodies", tl_run_watch},
        {"events", "[BODY...]", "follow contacts, sensors and other events", tl_run_events},
        {"throttle", "BODY THRUSTER=VALUE...", "hold a body's throttles for a time", tl_run_throttle},
        {"gimbal", "BODY THRUSTER X Y Z", "swing a thruster to a direction for a time", tl_run_gimbal},
        {"force", "BODY X Y Z", "push a body for a time, in newtons", tl_run_force},
        {"impulse", "BODY X Y Z", "strike a body once, in newton-seconds", tl_run_impulse},
        {"spawn", "[YAML|FILE] [KEY=VALUE...]", "add a body, a template's copy or a joint", tl_run_spawn},
        {"remove", "NAME", "remove a body, an instance or a joint", tl_run_remove},
        {"set", "BODY [YAML|FILE] [KEY=VALUE...]", "change a body's settings or state", tl_run_set},
        {"raycast", "X Y Z DX DY DZ", "find the first surface along a line", tl_run_raycast},
        {"shapecast", "X Y Z DX DY DZ SHAPE", "the same for a shape, such as sphere.radius=1", tl_run_shapecast},
        {"overlap", "X Y Z SHAPE", "list the bodies in a shape, such as box.size=2,2,2", tl_run_overlap},
        {"inspect", "BODY", "print a body's fuel, rays, and mechanism or ride", tl_run_inspect},
        {"mechanisms", "[NAME]", "print coordinates, rates and momenta", tl_run_mechanisms},
        {"aim", "BODY|X Y Z --to X Y Z --in TIME", "find the velocity that arrives on time", tl_run_aim},
        {"play", "", "take a seat and stay, printing messages, properties and the result", tl_run_play},
        {"players", "", "list the room's players", tl_run_players},
        {"send", "NAME [DATA]", "send a message to the rules", tl_run_send},
        {"tell", "NAME [DATA]", "tell a message to the clients", tl_run_tell},
        {"property", "NAME [VALUE]", "print or set a property of the room, a player or a body", tl_run_property},
        {"give", "BODY [PLAYER]", "make a body a player's own, or nobody's", tl_run_give},
        {"show", "PLAYER [GROUP...]", "choose the groups that a player sees", tl_run_show},
        {"kick", "PLAYER [REASON]", "remove a player", tl_run_kick},
        {"finish", "[RESULT]", "end the room with a result", tl_run_finish},
        {"rooms", "", "list the server's rooms", tl_run_rooms},
        {"scenes", "", "list the scenes that the server offers", tl_run_scenes},
        {"create", "[SCENE]", "open a room, and print its name", tl_run_create},
        {"pause", "[ROOM]", "stop a room's time", tl_run_pause},
        {"resume", "[ROOM]", "let it run again", tl_run_resume},
        {"reset", "[ROOM]", "start a room over, with its players in their seats", tl_run_reset},
        {"close", "[ROOM]", "end a room without a result", tl_run_close},
        {"result", "[ROOM]", "print how a room has ended", tl_run_result},
        {"shell", "", "give these commands at a prompt or from a script, on one connection", tl_run_shell},
        {"load", "--clients N --for TIME", "test a server with many flying clients", tl_run_load},
        {0},
    };
    tl_caller caller = {.server = {"127.0.0.1", 7777}};
    tl_caller_read_environment(&caller);
    const tl_cli_option options[] = {
        {"server", "HOST:PORT", "the server to join (default: 127.0.0.1:7777)", tl_cli_endpoint, &caller.server},
        {"token", "TOKEN", "for a server with a key (default: $THRUSTLINE_TOKEN)", tl_read_token, &caller.token},
        {"room", "ROOM", "the room (default: the token's, or main)", tl_cli_text, &caller.room},
        {"name", "NAME", "the player's name, unless a token gives it", tl_cli_text, &caller.name},
        {"seat", "SEAT", "the seat to play in (default: the emptiest)", tl_cli_text, &caller.seat},
        {"role", "ROLE", "spectator, player or operator (default: the token's)", tl_read_role, &caller.role},
        {0},
    };
    const tl_cli_program program = {
        .name = "thrustline",
        .summary = "Watches and drives the bodies of a Thrustline server, and runs its rooms.",
        .commands = commands,
        .options = options,
        .context = &caller,
        .suggest = tl_suggest_roles,
    };
    int status = tl_cli_main(&program, argc, argv);
    free(caller.token);
    return status;
}
