#include "proto/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "proto/memory.h"

enum { READ_BYTES = 1 << 16 };

static char *refuse_size(size_t most, tl_error *error)
{
    tl_fail(error, "is larger than the limit of %zu MiB", most >> 20);
    return NULL;
}

static char *read_stream(FILE *stream, size_t most, size_t *size, tl_error *error)
{
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && (size_t)status.st_size > most)
        return refuse_size(most, error);

    char *bytes = NULL;
    size_t capacity = 0;
    *size = 0;
    do {
        bytes = tl_reserve(bytes, &capacity, *size + READ_BYTES + 1, 1);
        *size += fread(bytes + *size, 1, READ_BYTES, stream);
    } while (!feof(stream) && !ferror(stream) && *size <= most);
    bytes[*size] = '\0';

    if (ferror(stream))
        tl_fail_with_errno(error);
    else if (*size > most)
        refuse_size(most, error);
    else
        return bytes;
    free(bytes);
    return NULL;
}

char *tl_file_read(const char *path, size_t most, size_t *size, tl_error *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        tl_fail_with_errno(error);
        return NULL;
    }
    char *bytes = read_stream(stream, most, size, error);
    (void)fclose(stream);
    return bytes;
}
