#include "import/shipped.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#define SUFFIX ".yaml"

void tl_shipped_folder(char folder[PATH_MAX])
{
    char program[PATH_MAX - sizeof TL_SCENES_FROM_PROGRAM] = "";
    size_t size = sizeof program;
    (void)uv_exepath(program, &size);
    (void)snprintf(folder, PATH_MAX, "%s/%s", dirname(program), TL_SCENES_FROM_PROGRAM);
}

bool tl_shipped_path(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s" SUFFIX, folder, name) < PATH_MAX;
}

static int is_scene(const struct dirent *entry)
{
    return fnmatch("*" SUFFIX, entry->d_name, FNM_PERIOD) == 0;
}

const char *const *tl_shipped_names(const char *folder, tl_pool *pool, size_t *count)
{
    struct dirent **entries = NULL;
    int found = scandir(folder, &entries, is_scene, alphasort);
    *count = found > 0 ? (size_t)found : 0;
    const char **names = tl_pool_allocate(pool, *count, sizeof *names);
    for (size_t i = 0; i < *count; i++) {
        const char *name = entries[i]->d_name;
        names[i] = tl_pool_copy_text(pool, name, strlen(name) - strlen(SUFFIX));
        free(entries[i]);
    }
    free(entries);
    return names;
}
