/* One command's stay on the server: joining, waiting for events, and leaving in order however it ends. */
#ifndef TL_SESSION_H
#define TL_SESSION_H

#include "caller.h"

typedef struct tl_session {
    tl_cli *cli;
    tl_client *client;
    int status;      /* The exit status so far. */
    bool endless;    /* SIGINT and SIGTERM are this command's normal end, and not an interruption. */
    double deadline; /* On the monotonic clock. */
    bool lost;       /* The connection has failed. */
} tl_session;

/* Connects, and waits for the whole world. Call tl_session_leave whatever it returns. */
bool tl_session_join(tl_session *session, tl_cli *cli);
bool tl_session_join_with(tl_session *session, tl_cli *cli, const tl_client_options *options);

/* Makes tl_session_next return false once this much time has passed. */
void tl_session_limit(tl_session *session, double seconds);

/* Waits for the next event. Returns false at the time limit, on a signal, when the output cannot be written, and after
 * a failure, which has then been reported. */
bool tl_session_next(tl_session *session, tl_client_event *event);

/* Waits for the answer to the only query under way, which is 0 if it could not be sent. A refusal is a failure. */
bool tl_session_await_answer(tl_session *session, tl_client_input query, tl_client_event *event);

/* Reports a failure. Returns false. */
bool tl_session_fail(tl_session *session, const char *message);

/* Lets go of the player's bodies, disconnects, and returns the exit status. If a signal interrupted the command, the
 * process dies of that signal instead, so that a calling script stops too. */
int tl_session_leave(tl_session *session);

/* For a command with connections of its own. The last dies of the signal, if one was caught. */
void tl_catch_signals(void);
bool tl_interrupted(void);
void tl_obey_signal(void);

#endif
