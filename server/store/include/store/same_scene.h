/* Whether a save belongs to a scene. */
#ifndef TL_STORE_SAME_SCENE_H
#define TL_STORE_SAME_SCENE_H

#include "proto/error.h"
#include "scene.pb-c.h"

/* Compares values, with levels filled in. The scene's `description` and the names of its files do not count. If they
 * differ, the error has the path of the first field that does. */
bool tl_same_scene(const Tl__Scene *scene, const Tl__Scene *saved, tl_error *error);

#endif
