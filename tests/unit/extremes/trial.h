/* One random scene, played and checked. */
#ifndef TL_TESTS_TRIAL_H
#define TL_TESTS_TRIAL_H

#include <stdint.h>

/* In the current folder. It holds the scene, and as comments, what was refused and each input and query so far. */
#define TRIAL_FILE "scene.yaml"

/* At a fault, prints it and ends the process with a failure. */
void run_trial(uint64_t seed);

#endif
