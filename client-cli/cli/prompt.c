#include "prompt.h"

#include <errno.h>
#include <histedit.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

#include "proto/text.h"
#include "proto/writer.h"
#include "signals.h"
#include "words.h"

enum { HISTORY_LINES = 1000, MAX_LINE = 1 << 20, MOST_LISTED = 100 };

struct tl_prompt {
    tl_session *session;
    const tl_cli_program *program;
    EditLine *editor; /* NULL for a script. */
    History *history;
    char history_path[PATH_MAX];
    char text[64];
    tl_writer line; /* A script's. */
    bool after_return;
};

/* Input */

/* A script is read on after the room has ended in good order, to learn whether any command is left undone. */
static bool wants_input(const tl_prompt *prompt)
{
    const tl_session *session = prompt->session;
    return !tl_session_has_stopped(session) ||
           (!prompt->editor && session->over && session->status == TL_EXIT_DONE && !tl_interrupted());
}

/* One byte at a time, so that nothing waits in a buffer of which poll does not know. */
static bool read_byte(const tl_prompt *prompt, char *byte)
{
    tl_session *session = prompt->session;
    while (tl_session_serve(session) || wants_input(prompt)) {
        int socket = session->over ? -1 : (int)tl_client_socket(session->client);
        struct pollfd waits[] = {{STDIN_FILENO, POLLIN, 0}, {socket, POLLIN, 0}};
        if (poll(waits, 2, (int)ceil(1000 * tl_client_timeout(session->client))) <= 0 || !waits[0].revents)
            continue;
        ssize_t count = read(STDIN_FILENO, byte, 1);
        if (count >= 0 || (errno != EINTR && errno != EAGAIN))
            return count == 1;
    }
    return false;
}

/* A line may end in LF, CR or both, which all come out as LF. */
static bool read_script_byte(tl_prompt *prompt, char *byte)
{
    if (!read_byte(prompt, byte) || (prompt->after_return && *byte == '\n' && !read_byte(prompt, byte)))
        return false;
    prompt->after_return = *byte == '\r';
    if (prompt->after_return)
        *byte = '\n';
    return true;
}

static const char *read_script_line(tl_prompt *prompt)
{
    tl_writer *line = &prompt->line;
    line->length = 0;
    for (char byte = 0; byte != '\n' && read_script_byte(prompt, &byte);) {
        if (byte == '\0')
            tl_session_fail(prompt->session, "the script holds a zero byte, as UTF-16 does; save it as UTF-8");
        else if (line->length == MAX_LINE)
            tl_session_fail(prompt->session, "a line of the script is longer than 1 MiB");
        tl_write_bytes(line, &byte, 1);
    }
    return line->length > 0 && wants_input(prompt) ? line->text : NULL;
}

static tl_prompt *prompt_of(EditLine *editor)
{
    void *prompt;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return prompt;
}

static int read_character(EditLine *editor, wchar_t *character)
{
    mbstate_t state = {0};
    for (char byte; read_byte(prompt_of(editor), &byte);) {
        size_t length = mbrtowc(character, &byte, 1, &state);
        if (length <= 1)
            return 1;
        if (length == (size_t)-1)
            state = (mbstate_t){0};
    }
    *character = L'\0';
    return 0;
}

/* Completion */

static size_t shared_length(const tl_cli_completion *completion)
{
    const char *first = completion->found[0];
    size_t length = strlen(first);
    for (size_t i = 1; i < completion->count; i++)
        while (strncmp(first, completion->found[i], length) != 0)
            length--;
    while (((unsigned char)first[length] & 0xc0) == 0x80) /* Not in the middle of a character. */
        length--;
    return length;
}

static void insert(EditLine *editor, const char *text, size_t length, char quote, bool ends_word)
{
    tl_writer out = {0};
    tl_write_escaped(&out, text, length, quote);
    if (ends_word) {
        tl_write_bytes(&out, &quote, quote != '\0');
        tl_write_text(&out, " ");
    }
    el_insertstr(editor, out.text);
    free(out.text);
}

static unsigned char offer(EditLine *editor, const tl_cli_completion *completion, char quote)
{
    size_t typed = strlen(completion->typed), shared = shared_length(completion);
    bool ends_word = completion->count == 1 && completion->found[0][shared - 1] != '=';
    if (shared > typed || ends_word) {
        insert(editor, completion->found[0] + typed, shared - typed, quote, ends_word);
        return CC_REFRESH;
    }
    putchar('\n');
    for (size_t i = 0; i < completion->count && i < MOST_LISTED; i++)
        printf("%s  ", completion->found[i]);
    if (completion->count > MOST_LISTED)
        printf("and %zu more", completion->count - MOST_LISTED);
    putchar('\n');
    return CC_REDISPLAY;
}

static unsigned char complete(EditLine *editor, int key)
{
    (void)key;
    const LineInfo *line = el_line(editor);
    tl_words words = tl_words_split(line->buffer, (size_t)(line->cursor - line->buffer));
    int before = words.count - words.in_word;
    tl_cli_completion completion =
        tl_cli_complete(prompt_of(editor)->program, words.items, before, words.in_word ? words.items[before] : "");
    unsigned char outcome = completion.count > 0 ? offer(editor, &completion, words.open_quote) : CC_ERROR;
    tl_cli_completion_free(&completion);
    tl_words_free(&words);
    return outcome;
}

/* The editor */

static char *prompt_text(EditLine *editor)
{
    return prompt_of(editor)->text;
}

static void open_history(tl_prompt *prompt)
{
    const char *chosen = getenv("THRUSTLINE_HISTORY"), *home = getenv("HOME");
    if (chosen || home)
        snprintf(prompt->history_path, PATH_MAX, "%s%s", chosen ? chosen : home, chosen ? "" : "/.thrustline_history");
    /* libedit makes the file private as it saves, and for root it would do that even to /dev/null. */
    struct stat status;
    if (stat(prompt->history_path, &status) == 0 && !S_ISREG(status.st_mode))
        prompt->history_path[0] = '\0';
    HistEvent event;
    prompt->history = history_init();
    history(prompt->history, &event, H_SETSIZE, HISTORY_LINES);
    history(prompt->history, &event, H_SETUNIQUE, 1);
    history(prompt->history, &event, H_LOAD, prompt->history_path);
}

static void open_editor(tl_prompt *prompt)
{
    const char *room = tl_client_room_name(prompt->session->client);
    snprintf(prompt->text, sizeof prompt->text, "%.48s> ", *room ? room : "lobby");
    tl_text_make_printable(prompt->text);
    open_history(prompt);

    /* With the output redirected, the prompt and the echo still belong on the terminal. */
    EditLine *editor = prompt->editor = el_init("thrustline", stdin, isatty(STDOUT_FILENO) ? stdout : stderr, stderr);
    el_set(editor, EL_CLIENTDATA, prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, prompt_text);
    el_set(editor, EL_HIST, history, prompt->history);
    el_set(editor, EL_GETCFN, read_character);
    el_set(editor, EL_ADDFN, "complete", "Complete a word", complete);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_source(editor, NULL);
}

static const char *read_typed_line(tl_prompt *prompt)
{
    int length;
    const char *line = el_gets(prompt->editor, &length);
    if (!line || tl_session_has_stopped(prompt->session)) {
        fputc('\n', stderr);
        return NULL;
    }
    HistEvent event;
    if (line[strspn(line, " \t\n")]) {
        history(prompt->history, &event, H_ENTER, line);
        history(prompt->history, &event, H_SAVE, prompt->history_path);
    }
    return line;
}

tl_prompt *tl_prompt_open(tl_session *session, const tl_cli_program *program)
{
    tl_prompt *prompt = tl_allocate(1, sizeof *prompt);
    prompt->session = session;
    prompt->program = program;
    if (isatty(STDIN_FILENO))
        open_editor(prompt);
    return prompt;
}

void tl_prompt_close(tl_prompt *prompt)
{
    if (prompt->editor) {
        el_end(prompt->editor);
        history_end(prompt->history);
    }
    free(prompt->line.text);
    free(prompt);
}

bool tl_prompt_is_interactive(const tl_prompt *prompt)
{
    return prompt->editor != NULL;
}

const char *tl_prompt_read(tl_prompt *prompt)
{
    return prompt->editor ? read_typed_line(prompt) : read_script_line(prompt);
}
