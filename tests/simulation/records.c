/* What outlasts a server: each room resumes as it recently was, and each recording replays as its room went. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "archive/recording.h"
#include "simulation.h"

/* s, that a kill may lose. */
static const double lost_of_recording = 1, lost_of_room = 5;

static size_t moments_before(const run *in, double time)
{
    size_t count = 0;
    each_item (moment, each, in->moments)
        count += each->time < time;
    return count;
}

static void expect_of_run(run *in, fate of_server)
{
    bool is_cut_short = in->room && of_server != STOPPED;
    bool is_written = of_server != KILLED_WHILE_WRITING;
    in->is_settled = true;
    /* A stalled disk may still have the checkpoint of a room that has closed. */
    in->may_resume = in->room || (!is_written && in->closed_at >= in->sim->now - 2 * LONGEST_DISK_STALL);
    if (is_written)
        in->recorded_moments = is_cut_short ? moments_before(in, in->last_seen - lost_of_recording) : in->moments.count;
    if (is_written && in->room && !tl_room_ending(in->room))
        in->least_resumed_time = is_cut_short ? in->last_seen - lost_of_room - LONGEST_DISK_STALL : INFINITY;
}

void expect_records(simulation *sim, fate of_server)
{
    each_item (run, each, sim->runs)
        if (!each->is_settled)
            expect_of_run(each, of_server);
}

/* Checkpoints */

static bool is_same_moment(const moment *saved, const moment *resumed)
{
    if (saved->tick != resumed->tick || saved->last_id != resumed->last_id)
        return false;
    return !saved->is_savable || saved->hash == resumed->hash;
}

/* Whether the run has the moment, and did nothing after it that its checkpoint should have had. */
static bool is_origin(const run *old, const moment *resumed)
{
    for (size_t i = old->moments.count; i > 0; i--) {
        const moment *then = old->moments.items[i - 1];
        if (is_same_moment(then, resumed))
            return true;
        if (then->time < old->least_resumed_time)
            return false;
    }
    return false;
}

/* In the middle of a reset, two runs have one name. None that is older than one with a sure checkpoint may win. */
void check_resumed(simulation *sim, const run *resumed)
{
    bool is_found = false;
    each_item (run, old, sim->runs) {
        if (!old->may_resume || strcmp(old->name, resumed->name) != 0)
            continue;
        is_found = (is_found && old->least_resumed_time == 0) || is_origin(old, resumed->moments.items[0]);
        old->least_resumed_time = 0;
    }
    REQUIRE(sim, is_found, "room %s resumes at tick %" PRIu64 ", and not as it lately was", resumed->name,
            tl_room_tick(resumed->room));
    sim->counts[RESUMED_RUNS]++;
}

void check_all_resumed(simulation *sim)
{
    each_item (run, old, sim->runs) {
        REQUIRE(sim, old->least_resumed_time == 0, "room %s has not resumed", old->name);
        old->may_resume = false;
    }
}

/* Recordings */

typedef struct screening {
    run *original;
    size_t count; /* Of the moments that have matched. */
} screening;

static void compare_turn(void *context, const tl_room *room)
{
    screening *so_far = context;
    const run *original = so_far->original;
    const moment *then = so_far->count < original->moments.count ? original->moments.items[so_far->count++] : NULL;
    REQUIRE(original->sim, then && then->tick == tl_room_tick(room) && then->hash == hash_room(room),
            "the replay of room %s differs at tick %" PRIu64, original->name, tl_room_tick(room));
    original->sim->counts[REPLAYED_TURNS]++;
}

static run *find_original(const simulation *sim, tl_run_origin origin)
{
    each_item (run, each, sim->runs) {
        const moment *first = each->moments.items[0];
        if (!each->is_replayed && strcmp(each->name, origin.room) == 0 &&
            fabs(FIRST_DATE + first->time - origin.date) < 1e-3)
            return each;
    }
    violate(sim, "there is a recording of a room %s that never was", origin.room);
}

static tl_replay *open_replay(simulation *sim, const tl_recording *recording, uint64_t tick)
{
    tl_error error;
    tl_room_options options = room_options();
    tl_replay *replay = tl_replay_open(recording, 0, tick, &options, &error);
    REQUIRE(sim, replay, "a recording %s", error.message);
    return replay;
}

static void replay_all(simulation *sim, const tl_recording *recording)
{
    tl_replay *replay = open_replay(sim, recording, tl_recording_run(recording, 0)->first_tick);
    screening so_far = {find_original(sim, tl_replay_origin(replay)), 0};
    compare_turn(&so_far, tl_replay_room(replay));
    tl_error error;
    tl_replay_outcome outcome;
    while ((outcome = tl_replay_step(replay, compare_turn, &so_far, &error)) == TL_REPLAY_STEPPED)
        continue;
    run *original = so_far.original;
    REQUIRE(sim, outcome == TL_REPLAY_ENDED, "the recording of room %s %s", original->name, error.message);
    REQUIRE(sim, so_far.count >= original->recorded_moments, "the recording of room %s ends early", original->name);
    original->is_replayed = true;
    tl_replay_close(replay);
    sim->counts[REPLAYED_RUNS]++;
}

/* From the last keyframe before it, which the replay's own digests then hold to what was recorded. */
static void seek_somewhere(simulation *sim, const tl_recording *recording)
{
    const tl_run *span = tl_recording_run(recording, 0);
    tl_replay_close(open_replay(sim, recording, span->first_tick + pick(sim, span->last_tick - span->first_tick + 1)));
}

void check_recordings(simulation *sim)
{
    list paths = list_files(sim, RECORDINGS);
    each_item (const char, path, paths) {
        tl_recording *recording = tl_recording_open(path, &(tl_error){0});
        if (!recording)
            continue; /* A kill may leave one without a start. If more was due of it, that shows below. */
        REQUIRE(sim, tl_recording_check(recording, &(uint64_t){0}) != TL_RECORDING_DAMAGED, "%s is damaged", path);
        replay_all(sim, recording);
        if (chance(sim, 0.25))
            seek_somewhere(sim, recording);
        tl_recording_close(recording);
    }
    free(paths.items);
    each_item (run, each, sim->runs)
        REQUIRE(sim, each->is_replayed || each->recorded_moments == 0, "room %s has no recording", each->name);
}
