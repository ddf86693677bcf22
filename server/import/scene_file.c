#include "import/scene_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "constants.h"
#include "import/shipped.h"
#include "proto/file.h"
#include "proto/text.h"
#include "reader/reader.h"
#include "rules_file.h"
#include "shape_files.h"

/* Line 0 stands for the file as a whole. */
static void describe(const char *path, size_t line, const tl_error *error, tl_located_error *located)
{
    char at_line[24] = "";
    if (line > 0)
        (void)snprintf(at_line, sizeof at_line, ":%zu", line);
    (void)snprintf(located->text, sizeof located->text, "%s%s: %s", path, at_line, tl_error_format(error).text);
    tl_text_make_printable(located->text);
}

static bool find_shipped(char *path, const char *name, const char *folder, tl_error *error)
{
    tl_pool pool = {0};
    size_t count;
    const char *const *names = tl_shipped_names(folder, &pool, &count);
    tl_suggestion suggestion = {.word = name};
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= strcmp(names[i], name) == 0;
        tl_suggestion_offer(&suggestion, names[i]);
    }
    if (found)
        tl_shipped_path(path, folder, name);
    else
        tl_fail(error, "no such file, and no scene of that name ships%s", tl_suggestion_hint(&suggestion, "there are"));
    tl_pool_free(&pool);
    return found;
}

/* A folder that happens to have a shipped scene's name does not hide it. */
static bool find(char *path, const char *name, const char *shipped_folder, tl_error *error)
{
    if (snprintf(path, PATH_MAX, "%s", name) >= PATH_MAX)
        return tl_fail(error, "%s", strerror(ENAMETOOLONG));
    struct stat status;
    bool exists = stat(name, &status) == 0;
    if (strchr(name, '/') || (exists && !S_ISDIR(status.st_mode)))
        return true;
    return find_shipped(path, name, shipped_folder, error) || (exists && tl_fail(error, "%s", strerror(EISDIR)));
}

/* The file keeps the text. NULL on failure. */
static tl_document *read_document(tl_scene_file *file, tl_error *error, size_t *line)
{
    file->text = tl_file_read(file->path, TL_DOCUMENT_MAX_BYTES, &file->size, error);
    return file->text ? tl_document_parse(file->text, file->size, error, line) : NULL;
}

static bool read_scene(tl_scene_file *file, tl_overrides overrides, tl_error *error, size_t *line)
{
    tl_document *document = read_document(file, error, line);
    if (!document)
        return false;
    Tl__Scene *scene = tl_calculate_scene(document, overrides, &file->pool, error);
    if (scene && tl_shape_files_load(scene, file->path, &file->pool, error) &&
        tl_rules_file_load(scene, file->path, &file->pool, error))
        file->scene = scene;
    else
        *line = tl_document_line(document, error->path);
    tl_document_destroy(document);
    return file->scene != NULL;
}

bool tl_scene_file_open(tl_scene_file *file, const char *name, const char *shipped_folder, tl_located_error *error)
{
    return tl_scene_file_open_with(file, name, shipped_folder, (tl_overrides){0}, error);
}

bool tl_scene_file_open_with(tl_scene_file *file, const char *name, const char *shipped_folder, tl_overrides overrides,
                             tl_located_error *error)
{
    *file = (tl_scene_file){0};
    tl_error cause;
    size_t line = 0;
    if (find(file->path, name, shipped_folder, &cause) && read_scene(file, overrides, &cause, &line))
        return true;
    describe(file->path, line, &cause, error);
    tl_scene_file_close(file);
    return false;
}

static bool read_timeline(tl_scene_file *added, const Tl__Scene *scene, tl_error *error, size_t *line)
{
    tl_document *document = read_document(added, error, line);
    if (!document)
        return false;
    const Tl__Timeline *read = tl_calculate_timeline(document, scene, &added->pool, error);
    if (read) {
        added->scene = tl_pool_message(&added->pool, &tl__scene__descriptor);
        added->scene->timeline = read->timeline;
        added->scene->n_timeline = read->n_timeline;
    }
    bool loaded = read && tl_shape_files_load(added->scene, added->path, &added->pool, error);
    *line = loaded ? 0 : tl_document_line(document, error->path);
    tl_document_destroy(document);
    return loaded;
}

bool tl_scene_file_add_timeline(tl_scene_file *file, const char *path, tl_located_error *error)
{
    Tl__Scene *scene = file->scene;
    tl_scene_file *added = file->added = tl_pool_allocate(&file->pool, 1, sizeof *added);
    (void)snprintf(added->path, sizeof added->path, "%s", path);
    tl_error cause;
    size_t line = 0;
    if (!read_timeline(added, scene, &cause, &line)) {
        describe(added->path, line, &cause, error);
        return false;
    }
    file->added_at = scene->n_timeline;
    Tl__Command **own = scene->timeline;
    scene->n_timeline += added->scene->n_timeline;
    scene->timeline = tl_pool_allocate(&file->pool, scene->n_timeline, sizeof(Tl__Command *));
    for (size_t i = 0; i < scene->n_timeline; i++)
        scene->timeline[i] = i < file->added_at ? own[i] : added->scene->timeline[i - file->added_at];
    return true;
}

void tl_scene_file_close(tl_scene_file *file)
{
    if (file->added)
        tl_scene_file_close(file->added);
    file->added = NULL;
    tl_scene_file_forget_lines(file);
    tl_pool_free(&file->pool);
    file->scene = NULL;
}

/* Rewrites the path for the added file, if the fault lies there. */
static bool blames_added(const tl_scene_file *file, tl_error *error)
{
    static const char key[] = "timeline[";
    char *rest;
    if (!file->added || strncmp(error->path, key, strlen(key)) != 0)
        return false;
    size_t index = strtoul(error->path + strlen(key), &rest, 10);
    if (index < file->added_at)
        return false;
    rest += strspn(rest, "].");
    memmove(error->path, rest, strlen(rest) + 1);
    tl_fail_within(error, "timeline[%zu]", index - file->added_at);
    return true;
}

void tl_scene_file_locate(const tl_scene_file *file, const tl_error *error, tl_located_error *located)
{
    tl_error moved = *error;
    if (blames_added(file, &moved)) {
        tl_scene_file_locate(file->added, &moved, located);
        return;
    }
    tl_error unused;
    size_t line;
    tl_document *document = file->text ? tl_document_parse(file->text, file->size, &unused, &line) : NULL;
    describe(file->path, document ? tl_document_line(document, error->path) : 0, error, located);
    tl_document_destroy(document);
}

void tl_scene_file_forget_lines(tl_scene_file *file)
{
    free(file->text);
    file->text = NULL;
}
