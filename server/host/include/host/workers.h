/* A fork-join pool that lends threads to the physics. */
#ifndef TL_HOST_WORKERS_H
#define TL_HOST_WORKERS_H

#include <thrustline/physics.h>

enum { TL_MAX_THREADS = 256 };

typedef struct tl_workers tl_workers;

/* `threads` counts the caller, which works too. Threads beyond the cores that the process may use would only take
 * turns, so those are not started. */
tl_workers *tl_workers_create(uint32_t threads);
void tl_workers_destroy(tl_workers *workers);

/* A caller that finds the threads busy with another's tasks runs its own alone. */
tl_executor tl_workers_executor(tl_workers *workers);

#endif
