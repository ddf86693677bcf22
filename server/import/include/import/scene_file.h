/* Scene files into scene messages. Keys and types are checked here, and values by the model. */
#ifndef TL_IMPORT_SCENE_FILE_H
#define TL_IMPORT_SCENE_FILE_H

#include <limits.h>

#include "proto/error.h"
#include "proto/memory.h"
#include "scene.pb-c.h"

typedef struct tl_scene_file {
    char path[PATH_MAX];
    Tl__Scene *scene;
    char *text; /* Parsed again to locate an error: its tree is many times its size. */
    size_t size;
    tl_pool pool;
    struct tl_scene_file *added; /* The file of an added timeline, which begins at `added_at`. */
    size_t added_at;
} tl_scene_file;

/* An error with its place: "FILE:LINE: key: cause". Safe to print. */
typedef struct tl_located_error {
    char text[PATH_MAX + sizeof(tl_error) + 32];
} tl_located_error;

/* Another value for one of the scene's parameters: a number, or an expression of the parameters before it. */
typedef struct tl_override {
    const char *name;
    size_t name_length; /* The name need not end there, so it can be the start of NAME=VALUE. */
    const char *value;
} tl_override;

/* Of two with one name, the later wins. */
typedef struct tl_overrides {
    const tl_override *items;
    size_t count;
} tl_overrides;

/* Reads the YAML or JSON file of that name or, if there is none, the scene of that name in the folder of shipped
 * scenes, and the levels and images that it names. Not for two threads at once. After a failure there is nothing to
 * close. */
bool tl_scene_file_open(tl_scene_file *file, const char *name, const char *shipped_folder, tl_located_error *error);

/* Likewise. It fails if the scene lacks a parameter that is overridden. */
bool tl_scene_file_open_with(tl_scene_file *file, const char *name, const char *shipped_folder, tl_overrides overrides,
                             tl_located_error *error);
void tl_scene_file_close(tl_scene_file *file);

/* Adds the timeline of another file, which has no other key, to the scene's. It can use the scene's parameters. */
bool tl_scene_file_add_timeline(tl_scene_file *file, const char *path, tl_located_error *error);

/* Finds the line for an error about one of the scene's fields. */
void tl_scene_file_locate(const tl_scene_file *file, const tl_error *error, tl_located_error *located);

/* Frees what locating needs. Errors have no line from then on. */
void tl_scene_file_forget_lines(tl_scene_file *file);

#endif
