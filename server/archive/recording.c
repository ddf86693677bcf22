/* Sorts a recording's chunks into runs. */
#include <stdlib.h>

#include "proto/map.h"
#include "reading.h"

static void add_chunk(tl_indexed_run *run, const tl_chunk *chunk)
{
    run->chunks = tl_reserve(run->chunks, &run->capacity, run->count + 1, sizeof(tl_chunk *));
    run->chunks[run->count++] = chunk;
    run->span = (tl_run){run->chunks[0]->tick, chunk->tick};
}

static void gather_runs(tl_recording *recording)
{
    tl_map numbers = {0}; /* Of the runs, from 1. */
    for (const tl_chunk *chunk = recording->file.chunks; chunk < recording->file.chunks + recording->file.count;
         chunk++) {
        uint64_t *number = &tl_map_enter(&numbers, chunk->run)->number;
        if (chunk->kind == TL_CHUNK_HEADING) {
            recording->runs = tl_reserve(recording->runs, &recording->run_capacity, recording->run_count + 1,
                                         sizeof *recording->runs);
            recording->runs[recording->run_count++] = (tl_indexed_run){0};
            *number = recording->run_count;
        }
        if (*number && chunk->kind >= TL_CHUNK_HEADING && chunk->kind <= TL_CHUNK_HASH)
            add_chunk(&recording->runs[*number - 1], chunk);
    }
    tl_map_free(&numbers);
}

static void drop_runs_without_a_start(tl_recording *recording)
{
    size_t kept = 0;
    for (tl_indexed_run *run = recording->runs; run < recording->runs + recording->run_count; run++) {
        if (run->count >= 2 && run->chunks[1]->kind == TL_CHUNK_KEYFRAME)
            recording->runs[kept++] = *run;
        else
            free(run->chunks);
    }
    recording->run_count = kept;
}

tl_recording *tl_recording_open(const char *path, tl_error *error)
{
    tl_recording *recording = tl_allocate(1, sizeof *recording);
    if (!tl_chunk_file_open(&recording->file, path, error)) {
        free(recording);
        return NULL;
    }
    gather_runs(recording);
    drop_runs_without_a_start(recording);
    if (recording->run_count > 0)
        return recording;
    tl_fail(error, recording->file.health == TL_FILE_DAMAGED ? "is damaged before its first state"
                                                             : "ends before its first state");
    tl_recording_close(recording);
    return NULL;
}

void tl_recording_close(tl_recording *recording)
{
    for (size_t i = 0; i < recording->run_count; i++)
        free(recording->runs[i].chunks);
    free(recording->runs);
    tl_chunk_file_close(&recording->file);
    free(recording);
}

tl_recording_health tl_recording_check(const tl_recording *recording, uint64_t *byte)
{
    *byte = recording->file.end;
    if (recording->file.health == TL_FILE_WHOLE)
        return TL_RECORDING_WHOLE;
    return recording->file.health == TL_FILE_CUT ? TL_RECORDING_CUT : TL_RECORDING_DAMAGED;
}

const tl_run *tl_recording_run(const tl_recording *recording, size_t index)
{
    return index < recording->run_count ? &recording->runs[index].span : NULL;
}
