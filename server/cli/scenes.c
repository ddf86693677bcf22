#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "import/scene_file.h"
#include "import/shipped.h"
#include "proto/text.h"

static bool list_scene(const char *folder, const char *name)
{
    /* By its path, as a file here that has the same name would come first. */
    char path[PATH_MAX];
    tl_shipped_path(path, folder, name);
    tl_scene_file file;
    tl_located_error error;
    if (!tl_scene_file_open(&file, path, folder, &error)) {
        (void)fprintf(stderr, "%s\n", error.text);
        return false;
    }
    char line[1024];
    (void)snprintf(line, sizeof line, "%-12s %s", name, file.scene->description);
    tl_text_make_printable(line);
    (void)puts(line);
    tl_scene_file_close(&file);
    return true;
}

int tl_run_scenes(tl_cli *cli)
{
    if (!tl_cli_parse(cli, NULL, 0, 0))
        return cli->status;
    char folder[PATH_MAX];
    tl_shipped_folder(folder);
    tl_pool pool = {0};
    size_t count;
    const char *const *names = tl_shipped_names(folder, &pool, &count);

    int status = count > 0 ? TL_EXIT_DONE : tl_cli_fail(cli, "the shipped scenes are missing from %s", folder);
    for (size_t i = 0; i < count; i++)
        if (!list_scene(folder, names[i]))
            status = TL_EXIT_FAILED;
    tl_pool_free(&pool);
    return status;
}

void tl_suggest_scenes(const tl_cli *cli, const char *placeholder, tl_cli_completion *completion)
{
    (void)cli;
    if (strcmp(placeholder, "SCENE") != 0)
        return;
    char folder[PATH_MAX];
    tl_shipped_folder(folder);
    size_t count;
    const char *const *names = tl_shipped_names(folder, &completion->pool, &count);
    for (size_t i = 0; i < count; i++)
        tl_cli_offer(completion, "", names[i], "");
}
