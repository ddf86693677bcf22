#include <string.h>

#include "frames_state.h"
#include "wire/plain.h"

typedef struct tl_cached_encoding {
    struct tl_cached_encoding *next;
    tl_baselines baselines;
    bool packed;
    tl_encoding encoding;
} tl_cached_encoding;

/* While a block rests, several ticks have the same version. */
static tl_references references_for(const tl_history *history, const tl_version *latest, const tl_baselines *baselines)
{
    tl_references references = {0};
    size_t count = 0;
    for (size_t i = 0; i < TL_REFERENCES && baselines->ticks[i]; i++) {
        const tl_version *version = tl_history_at(history, baselines->ticks[i]);
        if (version && version != (count ? references.versions[count - 1] : latest))
            references.versions[count++] = version;
    }
    return references;
}

const tl_encoding *tl_frames_encode(tl_frames *frames, uint32_t index, bool packed, const tl_baselines *baselines)
{
    tl_block *block = &frames->blocks[index];
    if (block->cache_tick != frames->tick) {
        block->cache_tick = frames->tick;
        block->cache = NULL;
    }
    for (const tl_cached_encoding *cached = block->cache; cached; cached = cached->next)
        if (cached->packed == packed && memcmp(&cached->baselines, baselines, sizeof *baselines) == 0)
            return &cached->encoding;

    tl_cached_encoding *fresh = tl_pool_allocate(&frames->encodings, 1, sizeof *fresh);
    fresh->next = block->cache;
    fresh->baselines = *baselines;
    fresh->packed = packed;
    block->cache = fresh;
    const tl_version *latest = tl_history_at(&block->history, frames->tick);
    tl_references references = references_for(&block->history, latest, baselines);
    if (packed)
        tl_packed_encode(&frames->packing, index, frames->tick, latest, &references, &frames->encodings,
                         &fresh->encoding);
    else
        tl_plain_encode(index, frames->tick, latest, references.versions[0], &frames->encodings, &fresh->encoding);
    return &fresh->encoding;
}
