#include <locale.h>

#include "commands.h"

int main(int argc, char **argv)
{
    /* Names are UTF-8 whatever the user's locale is, and wcwidth knows their widths only in such a locale. */
    setlocale(LC_CTYPE, "C.UTF-8");

    static const tl_cli_command commands[] = {
        {"state", "[BODY...]", "print the world once, or the named bodies", tl_run_state},
        {"watch", "[BODY...]", "follow the world, or the named bodies", tl_run_watch},
        {"throttle", "BODY THRUSTER=VALUE...", "hold a body's throttles for a time", tl_run_throttle},
        {"force", "BODY X Y Z", "push a body for a time, in newtons", tl_run_force},
        {"impulse", "BODY X Y Z", "strike a body once, in newton-seconds", tl_run_impulse},
        {0},
    };
    tl_cli_address server = {"127.0.0.1", 7777};
    const tl_cli_option options[] = {
        {"server", "HOST:PORT", "the server to join (default: 127.0.0.1:7777)", tl_cli_endpoint, &server},
        {0},
    };
    const tl_cli_program program = {
        .name = "thrustline",
        .summary = "Watches and drives the bodies of a Thrustline server.",
        .commands = commands,
        .options = options,
        .context = &server,
    };
    return tl_cli_main(&program, argc, argv);
}
