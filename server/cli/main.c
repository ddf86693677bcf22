#include <malloc.h>

#include "commands.h"

int main(int argc, char **argv)
{
    static const tl_cli_command commands[] = {
        {"serve", "SCENE", "Run a scene in real time for clients to join, or offer a folder's scenes as rooms",
         tl_run_serve},
        {"simulate", "SCENE --ticks N", "Run a scene offline, as fast as it goes, and print its states",
         tl_run_simulate},
        {"replay", "FILE", "Run a recording again, verify it and print its states, or show it in the viewer",
         tl_run_replay},
        {"bench", "SCENE", "Time a scene's steps, and tell how many such rooms a core would carry", tl_run_bench},
        {"check", "SCENE", "Report what is wrong with a scene", tl_run_check},
        {"scenes", NULL, "List the scenes that ship", tl_run_scenes},
        {"health", NULL, "Ask a running server whether it is well, and answer by the exit status", tl_run_health},
        {"keygen", "FILE", "Write a new key, for a server and its game's backend to share", tl_run_keygen},
        {"token", "--key FILE --player NAME", "Print a token that lets a client in", tl_run_token},
        {0},
    };
    static const tl_cli_program program = {
        .name = "thrustlined",
        .summary = "An authoritative physics server. A SCENE is a YAML or JSON file, or the name of one that ships.",
        .commands = commands,
        .suggest = tl_suggest_scenes,
        .variable_prefix = "THRUSTLINE",
    };
    /* Left to itself, glibc raises this, and then keeps the old copy of each array that has grown. */
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
    return tl_cli_main(&program, argc, argv);
}
