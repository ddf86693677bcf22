/* The command line of both programs: subcommands, options, help and usage errors. A subcommand reads:
 *
 *     static int run_watch(tl_cli *cli)
 *     {
 *         double seconds = 1;
 *         const tl_cli_option options[] = {{"for", "TIME", "how long (default: 1s)", tl_cli_time, &seconds}, {0}};
 *         if (!tl_cli_parse(cli, options, 0, 0))
 *             return cli->status;
 *         ...
 */
#ifndef TL_CLI_CLI_H
#define TL_CLI_CLI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "proto/error.h"
#include "proto/memory.h"

enum { TL_EXIT_DONE, TL_EXIT_FAILED, TL_EXIT_USAGE, TL_EXIT_THRESHOLD };

/* Reads an option's values, or a command's own words, into `target`. A failure quotes the word at fault. */
typedef bool tl_cli_reader(char *const *words, void *target, tl_error *error);

typedef struct tl_cli_vector {
    bool given;
    double values[3];
} tl_cli_vector;

typedef struct tl_cli_address {
    char host[256];
    uint16_t port;
} tl_cli_address;

tl_cli_reader tl_cli_flag;     /* No word. Sets a bool. */
tl_cli_reader tl_cli_text;     /* Into a const char *. */
tl_cli_reader tl_cli_number;   /* Into a double, which is finite. */
tl_cli_reader tl_cli_xyz;      /* Three words, into a tl_cli_vector. */
tl_cli_reader tl_cli_whole;    /* Into a uint64_t, from 0 to 2^53 - 1. */
tl_cli_reader tl_cli_count;    /* Likewise, from 1. */
tl_cli_reader tl_cli_time;     /* 500ms, 2s, 5m or 1h, above 0 and up to a year, into a double of seconds. */
tl_cli_reader tl_cli_endpoint; /* HOST:PORT, into a tl_cli_address. The port may be 0. */

/* For a reader whose count has a limit. */
bool tl_cli_count_up_to(const char *word, uint64_t most, uint64_t *count, tl_error *error);

/* A list of options ends with {0}. */
typedef struct tl_cli_option {
    const char *name;   /* Without the dashes. */
    const char *values; /* One word for each value that it takes: "N", "X Y Z". NULL for none. */
    const char *help;
    tl_cli_reader *read;
    void *target;
} tl_cli_option;

typedef struct tl_cli tl_cli;

/* A list of commands ends with {0}. */
typedef struct tl_cli_command {
    const char *name;
    const char *usage; /* What follows the name, optional options aside: "SCENE --ticks N". */
    const char *summary;
    int (*run)(tl_cli *cli); /* Returns the exit status. */
} tl_cli_command;

/* The ways to finish a word. */
typedef struct tl_cli_completion {
    const char *typed;   /* As far as it goes. */
    const char *subject; /* The first word after the command that is not an option, or NULL. */
    const char **found;
    size_t count, capacity;
    tl_pool pool;
} tl_cli_completion;

typedef struct tl_cli_program {
    const char *name;
    const char *summary;
    const tl_cli_command *commands;
    const tl_cli_option *options; /* Taken before or after any command. May be NULL. */
    void *context;                /* For the commands: where those options go, say. */
    /* Offers what a word of a usage, such as "SCENE", may stand for. May be NULL. */
    void (*suggest)(const tl_cli *cli, const char *placeholder, tl_cli_completion *completion);
    /* Unless it is NULL, an option that the command line lacks is read from the environment: --max-rooms of the first
     * command from PREFIX_MAX_ROOMS, and of another from PREFIX_COMMAND_MAX_ROOMS. */
    const char *variable_prefix;
} tl_cli_program;

struct tl_cli {
    const tl_cli_program *program;
    const tl_cli_command *command;
    char **words; /* What follows the command's name. After tl_cli_parse, only what is not an option. */
    int word_count;
    int status;                    /* What to exit with, when tl_cli_parse returns false. */
    int output_error;              /* The errno of the first failure to write standard output, or 0. */
    tl_cli_completion *completion; /* If set, tl_cli_parse fills it and returns false. So a command parses first. */
    bool writes_manual;            /* Likewise, it prints the command's part of the man page. */
    tl_pool pool;                  /* The values that came from the environment. */
};

/* Runs the command that the arguments name, and returns the exit status. Output that could not be written is a
 * failure. */
int tl_cli_main(const tl_cli_program *program, int argc, char **argv);

/* Reads the options, which may be NULL, and leaves from `least` to `most` other words. A negative number is such a
 * word, as is all that follows "--". Returns false after printing the help or a usage error. */
bool tl_cli_parse(tl_cli *cli, const tl_cli_option *options, int least, int most);

/* Finds what `typed` can become, after these words of a command line. */
tl_cli_completion tl_cli_complete(const tl_cli_program *program, char **words, int count, const char *typed);
void tl_cli_completion_free(tl_cli_completion *completion);

/* Adds the three texts as one word, if it is printable and begins as the typed one does. */
void tl_cli_offer(tl_cli_completion *completion, const char *lead, const char *word, const char *tail);

/* A variable's value without the blanks around it, or NULL if that leaves nothing. */
char *tl_cli_variable(tl_cli *cli, const char *name);

/* Flushes standard output. After a failure, tl_cli_main reports its cause. */
void tl_cli_flush(tl_cli *cli);

/* Prints a line that is safe for a terminal on standard error. */
void tl_cli_say(const tl_cli *cli, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each does that, and returns the exit status. */
int tl_cli_usage_error(const tl_cli *cli, const char *format, ...) __attribute__((format(printf, 2, 3)));
int tl_cli_fail(const tl_cli *cli, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
