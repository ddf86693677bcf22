/* A world that uses every part of the physics, through the public interface alone. */
#ifndef TL_TESTS_EVERYTHING_H
#define TL_TESTS_EVERYTHING_H

#include <thrustline/physics.h>

/* Ends the program if the call fails. */
#define must(call) insist((call) == TL_OK, #call)

void insist(bool holds, const char *what);

/* It lies far from the rest, and falls asleep. */
#define SLEEPER ((tl_body_id){1000, 1})

/* Always builds the same bodies and joints, under the same ids. Given an `earlier` one, it takes over that world's fuel
 * and broken joints, and is ready for its save. */
tl_world *make_everything(const tl_world_def *def, const tl_world *earlier);

#endif
