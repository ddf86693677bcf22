/* Scenes and rooms, for the fuzzers that build them. */
#ifndef TL_FUZZ_ROOMS_H
#define TL_FUZZ_ROOMS_H

#include "fuzz.h"
#include "room/room.h"

#define OWN_SCENES OWN_FOLDER "/scenes"

/* Whether nothing in the message asks for much more work than its size suggests, or names a file outside the scene's
 * folder. A million bodies are legal, and would only be reported as a hang. */
bool is_modest(void *message);

tl_room_options room_options(void);

/* Steps the room, and reads all that can be read of it. */
void exercise_room(tl_room *room, int ticks, tl_pool *pool);

/* Gives the physics' section of each save within the message the checksum that its bytes call for. */
void mend_checksums(void *message);

/* A room of the scene after some steps, saved. */
Tl__SavedRoom *saved_after(const Tl__Scene *scene, int ticks, tl_pool *pool);

/* The paths of the shipped scenes and of the fuzzers' own, up to a NULL. */
const char *const *scene_paths(tl_pool *pool);

/* With its levels and its script. NULL if it is too large to make a good seed. */
Tl__Scene *small_scene(const char *path, tl_pool *pool);

#endif
