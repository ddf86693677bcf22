/* The command that runs the others on one connection, and the few that make sense only there. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "prompt.h"
#include "proto/text.h"
#include "scoreboard.h"
#include "signals.h"
#include "words.h"

typedef struct shell {
    tl_caller caller; /* First, since the commands take the context for this. */
    tl_session session;
    tl_cli_program program;
    bool quitting;
} shell;

/* Its own commands */

static int run_step(tl_cli *cli)
{
    bool json = false;
    uint64_t ticks = 1;
    const tl_cli_option options[] = {{"json", NULL, "print a line of JSON", tl_cli_flag, &json}, {0}};
    if (!tl_cli_parse(cli, options, 0, 1))
        return cli->status;
    tl_error error;
    if (cli->word_count > 0 && !tl_cli_count(cli->words, &ticks, &error))
        return tl_cli_usage_error(cli, "%s", error.message);
    if (ticks > UINT32_MAX)
        return tl_cli_usage_error(cli, "a step takes at most %" PRIu32 " ticks", UINT32_MAX);

    tl_session session;
    tl_client_event event;
    if (!tl_session_visit(&session, cli))
        return tl_session_leave(&session);
    tl_client_input step = tl_client_step(session.client, (uint32_t)ticks);
    if (!step)
        tl_session_fail(&session, tl_client_error(session.client));
    session.may_finish = true;
    bool refused = false; /* The inputs that waited for this step are judged only now. */
    while (tl_session_next(&session, &event)) {
        if (event.kind == TL_CLIENT_REFUSED)
            refused = tl_cli_fail(cli, "%s", event.text);
        if (event.kind == TL_CLIENT_STEPPED && event.input == step)
            printf(json ? "{\"tick\": %" PRIu64 "}\n" : "tick %" PRIu64 "\n", event.tick);
        if (event.input == step)
            break;
    }
    int status = tl_session_leave(&session);
    return refused ? TL_EXIT_FAILED : status;
}

static int run_hold(tl_cli *cli, bool takes)
{
    if (!tl_cli_parse(cli, NULL, takes, takes))
        return cli->status;
    tl_session session;
    tl_client_event applied;
    if (tl_session_visit(&session, cli))
        tl_session_await_applied(
            &session, takes ? tl_client_take(session.client, cli->words[0]) : tl_client_release(session.client),
            &(tl_keys){0}, "", &applied);
    return tl_session_leave(&session);
}

static int run_take(tl_cli *cli)
{
    return run_hold(cli, true);
}

static int run_release(tl_cli *cli)
{
    return run_hold(cli, false);
}

static int run_sleep(tl_cli *cli)
{
    if (!tl_cli_parse(cli, NULL, 1, 1))
        return cli->status;
    double seconds;
    tl_error error;
    if (!tl_cli_time(cli->words, &seconds, &error))
        return tl_cli_usage_error(cli, "%s", error.message);
    tl_session session;
    tl_session_open(&session, cli, (tl_client_options){.lobby = true});
    tl_session_limit(&session, seconds);
    for (tl_client_event event; tl_session_next(&session, &event);)
        continue;
    return tl_session_leave(&session);
}

static int run_help(tl_cli *cli)
{
    if (!tl_cli_parse(cli, NULL, 0, 1))
        return cli->status;
    if (cli->word_count > 0)
        return tl_cli_main(cli->program, 3, (char *[]){"", cli->words[0], "--help", NULL});
    for (const tl_cli_command *command = cli->program->commands; command->name; command++)
        printf("%-10s %s\n", command->name, command->summary);
    return TL_EXIT_DONE;
}

static int run_quit(tl_cli *cli)
{
    if (!tl_cli_parse(cli, NULL, 0, 0))
        return cli->status;
    ((shell *)cli->program->context)->quitting = true;
    return TL_EXIT_DONE;
}

/* The program's commands, but for those that need connections of their own, and then these. */
static const tl_cli_command *gather_commands(const tl_cli_command *outer, tl_pool *pool)
{
    static const tl_cli_command own[] = {
        {"step", "[TICKS]", "step a lockstep room, with the inputs given so far", run_step},
        {"take", "BODY", "hold a body without acting on it", run_take},
        {"release", "", "let go of all bodies", run_release},
        {"sleep", "TIME", "wait", run_sleep},
        {"help", "[COMMAND]", "list the commands, or explain one", run_help},
        {"quit", "", "leave, as Ctrl-D does", run_quit},
        {"exit", "", "the same", run_quit},
        {0},
    };
    size_t count = 0;
    while (outer[count].name)
        count++;
    tl_cli_command *commands = tl_pool_allocate(pool, 1, count * sizeof *outer + sizeof own), *next = commands;
    for (; outer->name; outer++)
        if (outer->run != tl_run_shell && outer->run != tl_run_load)
            *next++ = *outer;
    memcpy(next, own, sizeof own);
    return commands;
}

/* Completion */

static void suggest(const tl_cli *cli, const char *placeholder, tl_cli_completion *completion)
{
    const tl_client *client = ((const shell *)cli->program->context)->session.client;
    tl_client_body body;
    tl_client_player player;
    if (strcmp(placeholder, "BODY") == 0 || (cli->command && cli->command->run == tl_run_remove)) {
        for (size_t i = 0; tl_client_body_at(client, i, &body); i++)
            tl_cli_offer(completion, "", body.name, "");
    } else if (strstr(placeholder, "THRUSTER") && tl_client_body_by_name(client, completion->subject, &body)) {
        for (uint32_t i = 0; i < body.thruster_count; i++)
            tl_cli_offer(completion, "", tl_client_thruster_name(client, body.id, i),
                         strchr(placeholder, '=') ? "=" : "");
    } else if (strcmp(placeholder, "PLAYER") == 0) {
        for (size_t i = 0; tl_client_player_at(client, i, &player); i++)
            tl_cli_offer(completion, "", player.name, "");
    } else if (strcmp(placeholder, "COMMAND") == 0) {
        for (const tl_cli_command *command = cli->program->commands; command->name; command++)
            tl_cli_offer(completion, "", command->name, "");
    }
}

/* Running */

static int run_words(shell *here, const tl_words *words)
{
    const tl_cli *cli = here->session.cli;
    if (words->open_quote)
        return tl_cli_fail(cli, "a quote (%c) is not closed", words->open_quote);
    for (int i = 0; i < words->count; i++)
        if (strcmp(words->items[i], "-") == 0 || strcmp(words->items[i], "--stdin") == 0)
            return tl_cli_fail(cli, "\"%s\" would read standard input, which is the shell's own", words->items[i]);
    here->caller.room = NULL;
    return words->count > 0 ? tl_cli_main(&here->program, words->count + 1, words->items - 1) : TL_EXIT_DONE;
}

static int run_line(shell *here, const char *line)
{
    line = tl_text_after_mark(line);
    tl_words words = tl_words_split(line, strlen(line));
    int status = run_words(here, &words);
    tl_words_free(&words);
    return status;
}

static void converse(shell *here, tl_prompt *prompt)
{
    tl_spare_interrupts();
    while (!here->quitting && !tl_session_has_stopped(&here->session)) {
        const char *line = tl_prompt_read(prompt);
        if (line)
            run_line(here, line);
        bool interrupted = tl_forget_interrupt();
        if (line && interrupted)
            fputc('\n', stderr);
        if (!line && !interrupted)
            break;
    }
    if (here->session.last.ending)
        tl_print_ending(here->session.last.ending, stdout);
}

/* Stops at the first failure, since later lines build on earlier ones. */
static void run_script(shell *here, tl_prompt *prompt)
{
    const char *line;
    for (size_t number = 1; !here->quitting && (line = tl_prompt_read(prompt)); number++) {
        int status = run_line(here, line);
        if (status != TL_EXIT_DONE) {
            tl_cli_fail(here->session.cli, "the script has stopped at line %zu", number);
            here->session.status = status;
        }
    }
}

static void run(shell *here, const tl_cli_program *outer)
{
    tl_pool pool = {0};
    const tl_cli_option options[] = {
        {"room", "ROOM", "for a command about rooms", tl_cli_text, &here->caller.room},
        {0},
    };
    here->caller.shell = &here->session;
    here->session.outlasts_room = true;
    here->program = (tl_cli_program){.name = outer->name,
                                     .summary = "These commands share the shell's connection.",
                                     .commands = gather_commands(outer->commands, &pool),
                                     .options = options,
                                     .context = here,
                                     .suggest = suggest};
    tl_prompt *prompt = tl_prompt_open(&here->session, &here->program);
    if (tl_prompt_is_interactive(prompt))
        converse(here, prompt);
    else
        run_script(here, prompt);
    tl_prompt_close(prompt);
    tl_pool_free(&pool);
}

int tl_run_shell(tl_cli *cli)
{
    tl_client_options wishes = {.world_events = true};
    const tl_cli_option options[] = {
        {"visit", NULL, "take no seat, and stay unknown to the game", tl_cli_flag, &wishes.visitor},
        {"lobby", NULL, "enter no room, and give only the commands about rooms", tl_cli_flag, &wishes.lobby},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, 0))
        return cli->status;
    shell here = {0};
    if (tl_session_open(&here.session, cli, wishes))
        run(&here, cli->program);
    return tl_session_leave(&here.session);
}
