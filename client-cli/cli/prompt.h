/* Where the shell's lines come from: a terminal with editing, history and completion, or a script. */
#ifndef TL_PROMPT_H
#define TL_PROMPT_H

#include "session.h"

typedef struct tl_prompt tl_prompt;

/* While it waits for input, it serves `session`. It completes the commands of `program`. */
tl_prompt *tl_prompt_open(tl_session *session, const tl_cli_program *program);
void tl_prompt_close(tl_prompt *prompt);

bool tl_prompt_is_interactive(const tl_prompt *prompt);

/* The next line, which lasts until the next call. NULL at the end of the input, or once the session has stopped. */
const char *tl_prompt_read(tl_prompt *prompt);

#endif
