/* Harm to a file that its checksums do not cover up. */
#ifndef TL_FUZZ_DAMAGE_H
#define TL_FUZZ_DAMAGE_H

#include <fcntl.h>
#include <unistd.h>

#include "fuzz.h"
#include "inputs.pb-c.h"

/* Takes NULL for none. */
static inline void damage_file(const char *path, const Fuzz__Damage *damage)
{
    if (!damage)
        return;
    int file = open(path, O_WRONLY | O_CLOEXEC);
    off_t at = damage->at % (lseek(file, 0, SEEK_END) + 1);
    REQUIRE(!damage->cut || ftruncate(file, at) == 0);
    REQUIRE(damage->data.len == 0 || pwrite(file, damage->data.data, damage->data.len, at) > 0);
    close(file);
}

#endif
