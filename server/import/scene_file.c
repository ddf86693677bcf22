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
    (void)snprintf(located->text, sizeof located->text, "%s%s: %s%s%s", path, at_line, error->path,
                   error->path[0] ? ": " : "", error->message);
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
        (void)snprintf(path, PATH_MAX, "%s/%s%s", folder, name, TL_SHIPPED_SUFFIX);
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

static bool read_scene(tl_scene_file *file, tl_overrides overrides, tl_error *error, size_t *line)
{
    file->text = tl_file_read(file->path, TL_DOCUMENT_MAX_BYTES, &file->size, error);
    tl_document *document = file->text ? tl_document_parse(file->text, file->size, error, line) : NULL;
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

void tl_scene_file_close(tl_scene_file *file)
{
    tl_scene_file_forget_lines(file);
    tl_pool_free(&file->pool);
    file->scene = NULL;
}

void tl_scene_file_locate(const tl_scene_file *file, const tl_error *error, tl_located_error *located)
{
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
