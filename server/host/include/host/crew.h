/* Threads for the lobby's jobs. One takes the jobs in turn, and another joins in whenever they have to wait. So quick
 * jobs cost one wake-up between them, and a slow one holds up the rest for a moment at most. */
#ifndef TL_HOST_CREW_H
#define TL_HOST_CREW_H

#include "lobby/lobby.h"

typedef struct tl_crew tl_crew;

/* `wake` is called from any thread, when there are jobs to finish and none left to start. All else is for one. */
tl_crew *tl_crew_create(void (*wake)(void *context), void *context);

/* Runs and finishes the jobs that it still has, which must submit no more. */
void tl_crew_destroy(tl_crew *crew);

/* The job starts no earlier than the next tl_crew_dispatch. */
void tl_crew_submit(tl_crew *crew, tl_job *job);

/* Returns when to call it and tl_crew_finish again, at the latest. */
double tl_crew_dispatch(tl_crew *crew);

/* Finishes the jobs that have run. */
void tl_crew_finish(tl_crew *crew);

#endif
