#include "side_file.h"

#include <errno.h>
#include <string.h>

const char *tl_side_file_path(const char *naming_path, const char *name, tl_pool *pool)
{
    const char *slash = strrchr(naming_path, '/');
    size_t folder_length = slash && name[0] != '/' ? (size_t)(slash + 1 - naming_path) : 0;
    return tl_pool_format(pool, "%.*s%s", (int)folder_length, naming_path, name);
}

bool tl_side_file_check(const char *path, struct stat *status, tl_error *error)
{
    if (stat(path, status) != 0)
        return tl_fail(error, "%s%s", strerror(errno), strchr(path, '\\') ? "; write a path with /, not \\" : "");
    if (!S_ISREG(status->st_mode))
        return tl_fail(error, "%s", S_ISDIR(status->st_mode) ? strerror(EISDIR) : "is not a regular file");
    if (status->st_size > TL_SIDE_FILE_MAX_BYTES)
        return tl_fail(error, "is larger than the limit of %d MiB", TL_SIDE_FILE_MAX_BYTES >> 20);
    return status->st_size > 0 || tl_fail(error, "is empty");
}
