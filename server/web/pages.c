/* What there is to get. A request's path is compared with this table, and never reaches the file system. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/file.h"

enum { MAX_FILE = 16 << 20 };

/* NULL for a file that is not served. */
static const char *type_of(const char *name)
{
    static const char *const types[][2] = {
        {".css", "text/css; charset=utf-8"},
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    const char *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && i < sizeof types / sizeof *types; i++)
        if (strcmp(suffix, types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

static void add_page(tl_web *web, tl_web_page page)
{
    web->pages = tl_reserve(web->pages, &web->page_capacity, web->page_count + 1, sizeof page);
    web->pages[web->page_count++] = page;
}

static bool load_file(tl_web *web, const char *name, tl_error *error)
{
    char file[PATH_MAX];
    int length = snprintf(file, sizeof file, "%s/%s", web->options.folder, name);
    tl_error cause;
    tl_web_page page = {.type = type_of(name)};
    page.data = length < PATH_MAX ? tl_file_read(file, MAX_FILE, &page.size, &cause) : NULL;
    if (!page.data)
        return tl_fail(error, "%s: %s", file, length < PATH_MAX ? cause.message : strerror(ENAMETOOLONG));
    page.path = strcmp(name, "index.html") == 0 ? "/" : tl_pool_keep(&web->paths, strrchr(file, '/'));
    add_page(web, page);
    return true;
}

bool tl_web_load_pages(tl_web *web, tl_error *error)
{
    DIR *folder = opendir(web->options.folder);
    if (!folder)
        return tl_fail(error, "cannot read the viewer's files in %s: %s", web->options.folder, strerror(errno));
    bool is_loaded = true;
    for (const struct dirent *entry; is_loaded && (entry = readdir(folder));)
        is_loaded = !type_of(entry->d_name) || load_file(web, entry->d_name, error);
    closedir(folder);
    return is_loaded;
}

void tl_web_free_pages(tl_web *web)
{
    for (size_t i = 0; i < web->page_count; i++)
        free(web->pages[i].data);
    free(web->pages);
    tl_pool_free(&web->paths);
}

void tl_web_route(tl_web *web, const char *path, tl_web_handler *handler, void *context)
{
    add_page(web, (tl_web_page){.path = path, .handler = handler, .context = context});
}

const tl_web_page *tl_web_find_page(const tl_web *web, const char *path)
{
    for (size_t i = 0; i < web->page_count; i++)
        if (strcmp(web->pages[i].path, path) == 0)
            return &web->pages[i];
    return NULL;
}
