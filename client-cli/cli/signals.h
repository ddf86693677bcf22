/* SIGINT, SIGTERM and SIGPIPE, put off until a command has left its server in order. */
#ifndef TL_SIGNALS_H
#define TL_SIGNALS_H

#include <stdbool.h>

/* A process that has not ended a few seconds after one of them is killed. */
void tl_catch_signals(void);

/* Whether any has been caught, and whether that was SIGPIPE. */
bool tl_interrupted(void);
bool tl_pipe_has_broken(void);

/* Dies of the signal, if one was caught. */
void tl_obey_signal(void);

/* For a prompt: SIGINT then sets no time limit on the process. */
void tl_spare_interrupts(void);

/* Clears a SIGINT, and says if there was one. */
bool tl_forget_interrupt(void);

#endif
