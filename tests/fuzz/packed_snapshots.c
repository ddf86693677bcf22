/* Snapshots in the packed encoding, into a client's mirror. */
#include "transcript.h"

static void sow(tl_pool *pool)
{
    sow_snapshots(false, pool);
}

const fuzz_target target = {.try_message = try_transcript, .schema = &fuzz__transcript__descriptor, .sow = sow};
