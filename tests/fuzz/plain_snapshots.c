/* Snapshots in the plain encoding, into a client's mirror. */
#include "transcript.h"

static void sow(tl_pool *pool)
{
    sow_snapshots(true, pool);
}

const fuzz_target target = {.try_message = try_transcript, .schema = &fuzz__transcript__descriptor, .sow = sow};
