#include "trial.h"

#include <stdlib.h>
#include <string.h>

#include "import/scene_file.h"
#include "invent.h"
#include "proto/fields.h"
#include "replication/sampler.h"
#include "room/game.h"
#include "room/lines.h"
#include "scene_text.h"

/* Slow rates and heavy loads take thousands of substeps, and so get fewer ticks. */
enum { TICKS = 36, MOST_SUBSTEPS = 800, TICKS_BETWEEN_SAVES = 8, TICKS_OF_A_TWIN = 2, OPERATOR = 1 };

typedef struct trial {
    inventor maker;
    tl_pool pool;
    tl_scene_file file;
    FILE *notes;
    tl_room *room;
    tl_room *twin; /* Restored from the room's last save, on another SIMD level and split among threads. */
    Tl__SavedRoom *saved;
    bool twin_is_exact;
    tl_sampler *sampler;
    tl_history sent;
} trial;

#define fault(...) (print_error(__VA_ARGS__), print_error("\n"), _Exit(EXIT_FAILURE))

static bool try_scene(trial *test, const char *text, tl_located_error *refusal)
{
    FILE *file = fopen(TRIAL_FILE, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        fault("cannot write " TRIAL_FILE);
    if (!tl_scene_file_open(&test->file, "./" TRIAL_FILE, "", refusal))
        return false;
    tl_error error;
    test->room = tl_room_create(test->file.scene, &(tl_room_options){.simd = TL_SIMD_BASELINE}, &error);
    if (test->room)
        return true;
    tl_scene_file_locate(&test->file, &error, refusal);
    tl_scene_file_close(&test->file);
    return false;
}

/* Legal values can make an illegal whole, such as a flat hull or a command on a body that is gone. */
static void open_scene(trial *test)
{
    char *text = invent(&test->maker, "scene", &test->pool);
    tl_located_error refusal;
    while (!try_scene(test, text, &refusal)) {
        char *blamed = text;
        for (long line = strtol(strchr(refusal.text, ':') + 1, NULL, 10); line > 1; line--)
            blamed = strchr(blamed, '\n') + 1;
        if (*blamed != '{')
            fault("%s", refusal.text);
        *blamed = '#';
    }
    test->notes = fopen(TRIAL_FILE, "a");
}

static void *invent_message(trial *test, const char *rule_name, const ProtobufCMessageDescriptor *descriptor)
{
    const char *text = invent(&test->maker, rule_name, &test->pool);
    fprintf(test->notes, "# %s at tick %d: %s\n", rule_name, (int)tl_room_tick(test->room), text);
    fflush(test->notes);
    return message_from(&test->pool, descriptor, text);
}

static void check_finite(const ProtobufCMessage *message)
{
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        size_t count;
        const void *values = tl_field_values(message, field, &count);
        for (size_t k = 0; k < count; k++) {
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                check_finite(((const ProtobufCMessage *const *)values)[k]);
            if ((field->type == PROTOBUF_C_TYPE_DOUBLE && !isfinite(((const double *)values)[k])) ||
                (field->type == PROTOBUF_C_TYPE_FLOAT && !isfinite(((const float *)values)[k])))
                fault("%s.%s is not finite", message->descriptor->short_name, field->name);
        }
    }
}

static void check_unit(const char *what, const double *values, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += values[i] * values[i];
    if (fabs(squares - 1) > 1e-3)
        fault("%s has the length %g", what, sqrt(squares));
}

static void check_state(const trial *test)
{
    tl_state_line line = {0};
    tl_state_line_gather(&line, test->room);
    const Tl__State *state = tl_state_line_finish(&line, test->room);
    check_finite(&state->base);
    for (size_t i = 0; i < state->n_bodies; i++) {
        const Tl__BodyState *body = state->bodies[i];
        check_unit("a rotation", body->rotation, 4);
        for (int axis = 0; axis < 3; axis++)
            if (fmax(fabs(body->velocity[axis]), fabs(body->angular_velocity[axis])) > TL_MAX_SPEED)
                fault("body %u is past the greatest speed", body->id);
    }
    tl_state_line_clear(&line);
}

static void check_query(trial *test)
{
    const Tl__Query *query = invent_message(test, "query", &tl__query__descriptor);
    const Tl__Answer *answer = tl_room_query(test->room, query, &test->pool, &(tl_error){0});
    if (answer)
        check_finite(&answer->base);
    if (answer && answer->kind_case == TL__ANSWER__KIND_HIT)
        check_unit("a hit's normal", answer->hit->normal, 3);
}

static tl_slot quantize(const tl_precision *precision, const tl_room *room, uint32_t id)
{
    tl_body_state body;
    if (!tl_room_body_state(room, id, &body))
        return (tl_slot){0};
    double n[TL_STATE_NUMBERS];
    tl_body_state_numbers(&body, n);
    tl_kinematics state = {{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]},
                           {n[7], n[8], n[9]}, {n[10], n[11], n[12]},
                           body.asleep,        body.frozen};
    tl_slot slot = tl_quantize(precision, id, &state);
    tl_dequantize(precision, &slot, &state);
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(state.position[axis] - n[axis]) <= precision->position_step))
            fault("body %u travels as %g, not %g", id, state.position[axis], n[axis]);
    return slot;
}

static const tl_history *find_sent(void *history, uint32_t block)
{
    (void)block;
    return history;
}

/* The bodies go as one block, predicted from the frames before. */
static void check_frame(trial *test)
{
    const tl_frames *frames = tl_sampler_frames(test->sampler);
    tl_precision precision = tl_frames_precision(frames);
    tl_references references = {0};
    for (size_t i = 0; i < TL_REFERENCES && i < test->sent.count; i++)
        references.versions[i] = test->sent.versions[test->sent.count - 1 - i];
    tl_version *version = tl_history_add(&test->sent, tl_frames_tick(frames), TL_BLOCK_SLOTS);
    version->missing = 0;
    for (uint32_t i = 0; i < TL_BLOCK_SLOTS; i++)
        version->slots[i] = quantize(&precision, test->room, i + 1);
    tl_encoding encoding;
    tl_packed_encode(tl_frames_packing(frames), 0, version->tick, version, &references, &test->pool, &encoding);
    for (size_t i = 0; i < encoding.slice_count; i++) {
        tl_slice got;
        if (tl_packed_decode(tl_frames_packing(frames), encoding.slices[i], encoding.sizes[i], version->tick, find_sent,
                             &test->sent, &got, &(uint32_t){0}) != encoding.sizes[i] ||
            memcmp(got.slots + got.first, version->slots + got.first, (got.end - got.first) * sizeof(tl_slot)) != 0)
            fault("the frame decodes to something else");
    }
}

static void run_backward(void *pool, uint32_t count, tl_task *task, void *context)
{
    (void)pool;
    while (count-- > 0)
        task(context, count);
}

/* A save that is made in a pause may lack the solver's memory. It must still be accepted, and go on. */
static void restore_twin(trial *test)
{
    tl_error error;
    const Tl__SavedRoom *saved = tl_room_save(test->room, &test->pool, &error);
    check_finite(&saved->base);
    uint8_t *bytes = tl_pool_allocate(&test->pool, tl__saved_room__get_packed_size(saved), 1);
    tl_room_destroy(test->twin);
    if (test->saved)
        tl__saved_room__free_unpacked(test->saved, NULL);
    test->saved = tl__saved_room__unpack(NULL, tl__saved_room__pack(saved, bytes), bytes);
    tl_simd level = random_bits(&test->maker.seed) % 2 && tl_simd_supported(TL_SIMD_AVX2) ? TL_SIMD_AVX2 : TL_SIMD_AUTO;
    bool exact;
    test->twin = tl_room_restore(test->saved, &(tl_room_options){level, {3, run_backward, NULL}, NULL}, &exact, &error);
    if (!test->twin)
        fault("the save is refused: %s: %s", error.path, error.message);
    test->twin_is_exact = exact;
    if (test->twin_is_exact && tl_room_hash(test->twin) != tl_room_hash(test->room))
        fault("the save restores to another hash");
}

static void step(trial *test)
{
    tl_room_input input = {OPERATOR, NULL};
    if (tl_room_tick(test->room) == 0)
        input.command = command_from(&test->pool, "join: {role: operator}");
    else if (random_bits(&test->maker.seed) % 3 == 0)
        input.command = invent_message(test, "input", &tl__command__descriptor);
    tl_room_step(test->room, &input, input.command != NULL, NULL, NULL);
    if (!test->twin || tl_room_tick(test->twin) >= test->saved->tick + TICKS_OF_A_TWIN)
        return;
    tl_room_step(test->twin, &input, input.command != NULL, NULL, NULL);
    if (test->twin_is_exact && tl_room_hash(test->twin) != tl_room_hash(test->room))
        fault("the restored room has gone another way");
}

static void close_trial(trial *test)
{
    fclose(test->notes);
    tl_history_clear(&test->sent);
    tl_sampler_destroy(test->sampler);
    tl_room_destroy(test->twin);
    if (test->saved)
        tl__saved_room__free_unpacked(test->saved, NULL);
    tl_room_destroy(test->room);
    tl_scene_file_close(&test->file);
    tl_pool_free(&test->pool);
}

void run_trial(uint64_t seed)
{
    trial test = {.maker = inventor_for(seed)};
    open_scene(&test);
    test.sampler = tl_sampler_create(test.room);
    check_state(&test);
    for (uint32_t tick = 0, substeps = 0; tick < TICKS && substeps < MOST_SUBSTEPS && !tl_room_ending(test.room);
         tick++) {
        if ((seed + tick) % TICKS_BETWEEN_SAVES == 0)
            restore_twin(&test);
        check_query(&test);
        step(&test);
        check_state(&test);
        if (tl_sampler_follow(test.sampler))
            check_frame(&test);
        substeps += tl_room_workload(test.room, TL_WORKLOAD_MOST_SUBSTEPS);
    }
    restore_twin(&test);
    close_trial(&test);
}
