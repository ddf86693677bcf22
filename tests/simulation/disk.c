/* The server's files, as a kill leaves them. */
#define _GNU_SOURCE
#include <dirent.h>
#include <sys/stat.h>

#include "scratch.h"
#include "simulation.h"

enum { CHUNK_HEADER_BYTES = 40 };

typedef struct file {
    const char *path;
    size_t size;
    char bytes[];
} file;

list list_files(simulation *sim, const char *folder)
{
    list paths = {0};
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    REQUIRE(sim, count >= 0, "there is no folder %s", folder);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.')
            list_add(&paths, tl_pool_keep(&sim->pool, path));
        free(entries[i]);
    }
    free(entries);
    return paths;
}

static void copy_folder(simulation *sim, const char *folder, list *copies)
{
    list paths = list_files(sim, folder);
    each_item (const char, path, paths) {
        struct stat status;
        REQUIRE(sim, stat(path, &status) == 0, "%s has vanished", path);
        file *copy = tl_allocate(1, sizeof *copy + (size_t)status.st_size + 1);
        copy->path = path;
        copy->size = load(path, copy->bytes, (size_t)status.st_size + 1);
        list_add(copies, copy);
    }
    free(paths.items);
}

list freeze_disk(simulation *sim)
{
    list copies = {0};
    copy_folder(sim, CHECKPOINTS, &copies);
    copy_folder(sim, RECORDINGS, &copies);
    return copies;
}

static void empty_folder(simulation *sim, const char *folder)
{
    list paths = list_files(sim, folder);
    each_item (const char, path, paths)
        unlink(path);
    free(paths.items);
}

/* A chunk that was being added to a recording is there only in part. */
static size_t torn_size(simulation *sim, const file *copy)
{
    struct stat status;
    bool has_grown =
        strstr(copy->path, RECORDINGS) && stat(copy->path, &status) == 0 && (size_t)status.st_size > copy->size;
    return copy->size + (has_grown && chance(sim, 0.5) ? pick(sim, CHUNK_HEADER_BYTES + 8) : 0);
}

void thaw_disk(simulation *sim, list frozen)
{
    each_item (file, copy, frozen) {
        size_t size = torn_size(sim, copy);
        if (size == copy->size)
            continue;
        file *torn = frozen.items[copy_index] = tl_allocate(1, sizeof *torn + size + 1);
        torn->path = copy->path;
        torn->size = load(copy->path, torn->bytes, size + 1);
        free(copy);
    }
    empty_folder(sim, CHECKPOINTS);
    empty_folder(sim, RECORDINGS);
    each_item (file, copy, frozen) {
        save_bytes(copy->path, copy->bytes, copy->size);
        free(copy);
    }
    free(frozen.items);
}
