/* A recording's chunks, written with sound checksums: verified as `replay` does, or played to a client. */
#include "archive/recording.h"

#include "damage.h"
#include "proto/fields.h"
#include "stage.h"
#include "store/chunks.h"

enum { MOST_CHUNKS = 12, MOST_RUNS = 2 };

static void write_recording(const char *path, const Fuzz__Recording *input, tl_pool *pool)
{
    tl_error error;
    tl_chunk_file file;
    REQUIRE(tl_chunk_file_open_to_append(&file, path, &error));
    tl_compressor *compressor = tl_compressor_create();
    for (size_t i = 0; i < input->n_chunks; i++) {
        const Fuzz__Chunk *chunk = input->chunks[i];
        /* The members of a oneof share one pointer. */
        ProtobufCBinaryData packed = chunk->content_case ? pack(chunk->heading, pool) : (ProtobufCBinaryData){0};
        tl_chunk head = {.kind = chunk->kind, .run = chunk->run, .tick = chunk->tick};
        REQUIRE(tl_chunk_file_append(&file, head, packed, compressor, &error));
    }
    tl_compressor_destroy(compressor);
    tl_chunk_file_close(&file);
    damage_file(path, input->damage);
}

static void verify(const tl_recording *recording, size_t run, uint64_t from)
{
    tl_error error = {0};
    tl_room_options options = room_options();
    tl_replay *replay = tl_replay_open(recording, run, from, &options, &error);
    tl_replay_outcome outcome = replay ? TL_REPLAY_STEPPED : TL_REPLAY_FAILED;
    while (outcome == TL_REPLAY_STEPPED)
        outcome = tl_replay_step(replay, NULL, NULL, &error);
    if (outcome == TL_REPLAY_FAILED)
        require_explained(&error);
    if (replay)
        tl_replay_close(replay);
}

static void serve(const tl_recording *recording, uint64_t from, tl_pool *pool)
{
    tl_screening screening = {recording, room_options()};
    tl_room_source source = tl_screening_source(&screening);
    stage *server = stage_open(&source, false, pool);
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    TL_GIVE(order, from, from);
    if (stage_open_main(server, order)) {
        caller_connect(server->callers);
        caller_greet(server->callers, NULL);
        stage_run(server, 12);
    }
    stage_close(server);
}

static void try_recording(void *message, tl_pool *pool)
{
    const Fuzz__Recording *input = message;
    if (input->n_chunks > MOST_CHUNKS || !is_modest(message))
        return;
    mend_checksums(message);
    const char *path = scratch_path("recording", pool);
    write_recording(path, input, pool);
    tl_error error = {0};
    tl_recording *recording = tl_recording_open(path, &error);
    if (!recording) {
        require_explained(&error);
        return;
    }
    const tl_run *run = tl_recording_run(recording, 0);
    if (input->served)
        serve(recording, run->first_tick + input->from, pool);
    for (size_t i = 0; !input->served && i < MOST_RUNS && (run = tl_recording_run(recording, i)); i++)
        verify(recording, i,
               run->last_tick - run->first_tick < input->from ? run->last_tick : run->first_tick + input->from);
    tl_recording_close(recording);
}

/* Seeds */

static void play(tl_room *room, tl_pool *pool)
{
    const Tl__Timeline *commands =
        from_yaml(&tl__timeline__descriptor,
                  "timeline: [{join: {name: eve, role: operator}}, {impulse: {body: a, world: [0, 1, 0]}},"
                  " {send: {name: fire, data: {power: 1}}}, {pause: {}}, {resume: {}}, {leave: {}}]",
                  pool);
    for (size_t i = 0; i < commands->n_timeline; i++)
        (i == 3 ? tl_room_pass : tl_room_step)(room, &(tl_room_input){1, commands->timeline[i]}, 1, NULL, NULL);
}

static void record(const char *path, const char *scene, tl_pool *pool)
{
    tl_error error;
    tl_shelf shelf = own_shelf();
    tl_archive *archive = open_archive(&shelf, path, NULL);
    tl_room_source source = tl_archive_source(archive);
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    order.room = TL_MAIN_ROOM;
    order.scene = (char *)scene;
    tl_opened_room opened;
    REQUIRE(source.open(source.context, &order, &opened, &error));
    play(opened.room, pool);
    source.close(source.context, opened);
    tl_archive_destroy(archive);
}

static Fuzz__Chunk *read_chunk(const tl_chunk_file *file, const tl_chunk *stored, tl_pool *pool)
{
    const char *name = stored->kind == TL_CHUNK_HEADING ? "heading"
                       : stored->kind == TL_CHUNK_TURNS ? "turns"
                                                        : "keyframe";
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(&fuzz__chunk__descriptor, name);
    Fuzz__Chunk *chunk = tl_pool_message(pool, &fuzz__chunk__descriptor);
    TL_GIVE(*chunk, kind, stored->kind);
    TL_GIVE(*chunk, tick, stored->tick);
    chunk->content_case = field->id;
    chunk->heading = tl_chunk_file_read(file, stored, field->descriptor, pool, &(tl_error){0});
    REQUIRE(chunk->heading);
    return chunk;
}

static void sow(tl_pool *pool)
{
    for (const char *const *scene = WORDS("parts", "game", "lagrange"); *scene; scene++) {
        const char *path = scratch_path(*scene, pool);
        record(path, *scene, pool);
        tl_chunk_file file;
        REQUIRE(tl_chunk_file_open(&file, path, &(tl_error){0}));
        Fuzz__Recording seed = FUZZ__RECORDING__INIT;
        seed.chunks = tl_pool_allocate(pool, file.count, sizeof(Fuzz__Chunk *));
        for (; seed.n_chunks < file.count; seed.n_chunks++)
            seed.chunks[seed.n_chunks] = read_chunk(&file, &file.chunks[seed.n_chunks], pool);
        tl_chunk_file_close(&file);
        /* A run of another revision is not verified, so it goes on past a changed turn. */
        for (int variant = 0; variant < 4; variant++) {
            TL_GIVE(seed, served, variant % 2);
            seed.chunks[0]->heading->revision = tl_room_revision() + (variant > 1);
            add_message_seed(&seed);
        }
    }
}

const fuzz_target target = {.try_message = try_recording, .schema = &fuzz__recording__descriptor, .sow = sow};
