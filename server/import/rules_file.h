/* The script that a scene names. */
#ifndef TL_IMPORT_RULES_FILE_H
#define TL_IMPORT_RULES_FILE_H

#include "proto/error.h"
#include "proto/memory.h"
#include "scene.pb-c.h"

/* Fills in the source of the scene's rules, in the pool, if they are in a file. */
bool tl_rules_file_load(Tl__Scene *scene, const char *scene_path, tl_pool *pool, tl_error *error);

#endif
