#include "store/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* A new file in its target's folder, where a rename can put it in the target's place. */
typedef struct draft {
    char target[PATH_MAX];
    char folder[PATH_MAX];
    char path[PATH_MAX + 32];
    FILE *stream;
} draft;

/* Leaves `old` zero if there is no such file yet. */
static bool find_target(draft *file, const char *path, struct stat *old, tl_error *error)
{
    if (stat(path, old) != 0) {
        if (errno != ENOENT || path[0] == '\0')
            return tl_fail_with_errno(error);
        if (path[strlen(path) - 1] == '/')
            return tl_fail(error, "%s", strerror(EISDIR));
        *old = (struct stat){0};
        (void)snprintf(file->target, sizeof file->target, "%s", path);
        return true;
    }
    if (!S_ISREG(old->st_mode))
        return tl_fail(error, "%s", S_ISDIR(old->st_mode) ? strerror(EISDIR) : "is not a regular file");
    return (access(path, W_OK) == 0 && realpath(path, file->target)) || tl_fail_with_errno(error);
}

static bool open_draft(draft *file, const char *path, tl_error *error)
{
    struct stat old;
    if (!find_target(file, path, &old, error))
        return false;
    char scratch[PATH_MAX];
    (void)snprintf(file->folder, sizeof file->folder, "%s", dirname(memcpy(scratch, file->target, sizeof scratch)));

    /* Not mkstemp, whose files ignore the umask. */
    unsigned long long tag;
    if (getentropy(&tag, sizeof tag) != 0)
        return tl_fail_with_errno(error);
    (void)snprintf(file->path, sizeof file->path, "%s/" TL_DRAFT_PREFIX "%016llx", file->folder, tag);
    file->stream = fopen(file->path, "wbxe");
    if (!file->stream)
        return tl_fail_with_errno(error);
    if (old.st_mode)
        (void)fchmod(fileno(file->stream), old.st_mode & ACCESSPERMS);
    return true;
}

static void discard_draft(draft *file)
{
    (void)fclose(file->stream);
    (void)unlink(file->path);
}

/* Makes the rename last. The file is in place by now, whatever comes of this. */
static void sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    (void)fsync(folder);
    (void)close(folder);
}

static bool swap(draft *file, const char *path, const void *bytes, size_t size, tl_error *error)
{
    if (!open_draft(file, path, error))
        return false;
    if (fwrite(bytes, 1, size, file->stream) != size || fflush(file->stream) != 0 || fsync(fileno(file->stream)) != 0 ||
        rename(file->path, file->target) != 0) {
        tl_fail_with_errno(error);
        discard_draft(file);
        return false;
    }
    (void)fclose(file->stream);
    return true;
}

bool tl_file_swap(const char *path, const void *bytes, size_t size, tl_error *error)
{
    return swap(&(draft){0}, path, bytes, size, error);
}

bool tl_file_replace(const char *path, const void *bytes, size_t size, tl_error *error)
{
    draft file = {0};
    if (!swap(&file, path, bytes, size, error))
        return false;
    sync_folder(file.folder);
    return true;
}

bool tl_file_can_replace(const char *path, tl_error *error)
{
    draft file = {0};
    if (!open_draft(&file, path, error))
        return false;
    discard_draft(&file);
    return true;
}
