/* One command's stay on the server: joining, waiting for events, and leaving in order however it ends.
 * Within a shell, the command borrows the shell's connection in place of joining and leaving. */
#ifndef TL_SESSION_H
#define TL_SESSION_H

#include "caller.h"
#include "keys.h"

typedef struct tl_session {
    tl_cli *cli;
    tl_client *client;
    int status;      /* The exit status so far. */
    bool endless;    /* SIGINT, SIGTERM and the room's end are this command's normal end. It outlasts a reset. */
    bool may_finish; /* It expects that the room may finish, and needs no word of it. */
    double deadline; /* On the monotonic clock. */
    bool joined;
    bool over;                   /* The connection has had its last event, */
    tl_client_event last;        /* which is this. */
    tl_client_input first_input; /* Events about earlier ones belong to an earlier command, and are passed over. */
    bool outlasts_room;          /* The room's end, in good order, is no failure. */
    struct tl_session *lender;   /* The shell's, whose connection this is. */

    /* Of the one that owns the connection: */
    bool has_world;
    unsigned resets;
} tl_session;

/* Each connects, and waits for the whole world or for the lobby. Call tl_session_leave whatever it returns. */

/* As a visitor, which the game does not notice. */
bool tl_session_visit(tl_session *session, tl_cli *cli);

/* As one who can act: a player plays, and an operator visits unless it has asked for a name, seat or role. */
bool tl_session_act(tl_session *session, tl_cli *cli);

/* The caller's own options are added to these. */
bool tl_session_open(tl_session *session, tl_cli *cli, tl_client_options options);

/* Makes tl_session_next return false once this much time has passed. */
void tl_session_limit(tl_session *session, double seconds);

/* Waits for the next event. Returns false at the time limit, on a signal, when the output cannot be written, at the
 * room's end, and after a failure, which has then been reported. */
bool tl_session_next(tl_session *session, tl_client_event *event);

/* Whether that was for another cause than the time limit. */
bool tl_session_has_stopped(const tl_session *session);

/* Waits for the answer to the only query or request under way, which is 0 if it could not be sent. A refusal is a
 * failure. */
bool tl_session_await_answer(tl_session *session, tl_client_input query, tl_client_event *event);

/* Likewise for a command, until the mirror shows its step. `applied` gets its event, without the texts. A refusal is
 * blamed on `keys`, which the server knows by `prefix`. */
bool tl_session_await_applied(tl_session *session, tl_client_input input, const tl_keys *keys, const char *prefix,
                              tl_client_event *applied);

/* Passes over the events that have come, without waiting. False once the session has stopped. */
bool tl_session_serve(tl_session *session);

/* Makes `input` the first that this command hears of. With 0, reports why it could not be sent, and returns false. */
bool tl_session_expect(tl_session *session, tl_client_input input);

/* Whether inputs wait for the shell's next `step`, so that a command cannot see them through. */
bool tl_session_defers(const tl_session *session);

/* Reports a failure. Returns false. */
bool tl_session_fail(tl_session *session, const char *message);

/* Lets go of the player's bodies, disconnects, and returns the exit status. If a signal interrupted the command, the
 * process dies of that signal instead, so that a calling script stops too. */
int tl_session_leave(tl_session *session);

#endif
