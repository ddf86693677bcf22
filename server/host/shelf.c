#include "host/shelf.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

#include "import/shipped.h"
#include "proto/fields.h"
#include "proto/text.h"

typedef struct listing {
    const char **names, **paths;
    size_t count;
} listing;

/* The length of its name without the suffix, or 0 if the file is no scene. */
static size_t stem_length(const char *file)
{
    const char *dot = strrchr(file, '.');
    bool is_scene =
        dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0 || strcasecmp(dot, ".json") == 0);
    return is_scene && file[0] != '.' ? (size_t)(dot - file) : 0;
}

/* Opening a FIFO would wait for its writer, and every later room for this one. */
static int is_scene(const struct dirent *entry)
{
    return entry->d_type != DT_DIR && entry->d_type != DT_FIFO && stem_length(entry->d_name) > 0;
}

static listing list_folder(const char *folder, tl_pool *pool)
{
    struct dirent **entries = NULL;
    int found = scandir(folder, &entries, is_scene, alphasort);
    listing list = {.count = found > 0 ? (size_t)found : 0};
    list.names = tl_pool_allocate(pool, list.count, sizeof *list.names);
    list.paths = tl_pool_allocate(pool, list.count, sizeof *list.paths);
    for (size_t i = 0; i < list.count; i++) {
        const char *file = entries[i]->d_name;
        list.names[i] = tl_pool_copy_text(pool, file, stem_length(file));
        list.paths[i] = tl_pool_format(pool, "%s/%s", folder, file);
        free(entries[i]);
    }
    free(entries);
    return list;
}

static listing list_shelf(const tl_shelf *shelf, tl_pool *pool)
{
    if (shelf->is_folder)
        return list_folder(shelf->path, pool);
    const char *slash = strrchr(shelf->path, '/'), *file = slash ? slash + 1 : shelf->path;
    const char **texts = tl_pool_allocate(pool, 2, sizeof *texts);
    texts[0] = tl_pool_copy_text(pool, file, stem_length(file) ? stem_length(file) : strlen(file));
    texts[1] = shelf->path;
    return (listing){texts, texts + 1, 1};
}

/* A name from the network is only ever compared with the folder's own, so it cannot lead anywhere else. */
static bool find_scene(listing list, const char *name, size_t *index, tl_error *error)
{
    size_t matches = !name && list.count == 1;
    tl_suggestion suggestion = {.word = name ? name : ""};
    *index = 0;
    for (size_t i = 0; i < list.count; i++) {
        tl_suggestion_offer(&suggestion, list.names[i]);
        if (name && strcmp(list.names[i], name) == 0) {
            *index = i;
            matches++;
        }
    }
    if (matches > 1)
        return tl_fail(error, "several files are the scene \"%s\"; keep one of them", name);
    return matches == 1 ||
           (name ? tl_fail(error, "the server has no scene \"%.100s\"%s", name,
                           tl_suggestion_hint(&suggestion, "it has"))
                 : tl_fail(error, "name a scene; the server has %s", list.count ? suggestion.list : "none"));
}

static tl_overrides overrides_for(const tl_shelf *shelf, const Tl__CreateRoom *order, tl_pool *pool)
{
    tl_override *items = tl_pool_allocate(pool, shelf->overrides.count + order->n_parameters, sizeof *items);
    size_t count = 0;
    for (; count < shelf->overrides.count; count++)
        items[count] = shelf->overrides.items[count];
    for (size_t i = 0; i < order->n_parameters; i++) {
        const Tl__Override *given = order->parameters[i];
        const char *name = given->name ? given->name : "";
        items[count++] = (tl_override){name, strlen(name), given->value ? given->value : ""};
    }
    return (tl_overrides){items, count};
}

static void choose_seed(Tl__Scene *scene, const Tl__CreateRoom *order)
{
    uint32_t random = 0;
    if (order->has_seed)
        TL_GIVE(*scene, seed, order->seed);
    else if (scene->rules && !scene->has_seed && uv_random(NULL, NULL, &random, sizeof random, 0, NULL) == 0)
        TL_GIVE(*scene, seed, random);
}

static void close_room(void *context, tl_opened_room opened)
{
    (void)context;
    tl_room_destroy(opened.room);
    tl_scene_file_close(opened.keep);
    free(opened.keep);
}

static bool open_scene(tl_shelf *shelf, const Tl__CreateRoom *order, tl_pool *pool, tl_opened_room *opened,
                       tl_located_error *error)
{
    listing list = list_shelf(shelf, pool);
    size_t index;
    tl_error cause;
    if (!find_scene(list, order->scene, &index, &cause)) {
        (void)snprintf(error->text, sizeof error->text, "%s", cause.message);
        return false;
    }
    char shipped[PATH_MAX];
    tl_shipped_folder(shipped);
    tl_scene_file *file = opened->keep;
    pthread_mutex_lock(&shelf->lock);
    bool is_read = tl_scene_file_open_with(file, list.paths[index], shipped, overrides_for(shelf, order, pool), error);
    pthread_mutex_unlock(&shelf->lock);
    if (!is_read)
        return false;
    choose_seed(file->scene, order);
    opened->scene = tl_pool_keep(&file->pool, list.names[index]);
    opened->room = tl_room_create(file->scene, &shelf->options, &cause);
    if (!opened->room)
        tl_scene_file_locate(file, &cause, error);
    tl_scene_file_forget_lines(file);
    return opened->room != NULL;
}

bool tl_shelf_open(tl_shelf *shelf, const Tl__CreateRoom *order, tl_opened_room *opened, tl_located_error *error)
{
    *opened = (tl_opened_room){.keep = tl_allocate(1, sizeof(tl_scene_file))};
    tl_pool pool = {0};
    bool is_open = open_scene(shelf, order, &pool, opened, error);
    tl_pool_free(&pool);
    if (!is_open)
        close_room(NULL, *opened);
    return is_open;
}

static bool open_room(void *context, const Tl__CreateRoom *order, tl_opened_room *opened, tl_error *error)
{
    tl_located_error located;
    if (order->has_from)
        return tl_fail(error, "only a recording can begin at a given tick");
    return tl_shelf_open(context, order, opened, &located) || tl_fail(error, "%s", located.text);
}

static bool renew_room(void *context, tl_opened_room *opened, uint64_t seed, tl_error *error)
{
    Tl__Scene *scene = ((tl_scene_file *)opened->keep)->scene;
    TL_GIVE(*scene, seed, seed);
    tl_room *fresh = tl_room_create(scene, &((tl_shelf *)context)->options, error);
    if (!fresh)
        return false;
    tl_room_destroy(opened->room);
    opened->room = fresh;
    return true;
}

static const char *const *list_names(void *context, tl_pool *pool, size_t *count)
{
    listing list = list_shelf(context, pool);
    *count = list.count;
    return list.names;
}

tl_room_source tl_shelf_source(tl_shelf *shelf)
{
    return (tl_room_source){shelf, open_room, close_room, list_names, renew_room, shelf->options.executor};
}
