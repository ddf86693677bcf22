/* A room that is restored from a save goes on bit for bit as the saved one does. */
#include <inttypes.h>

#include "simulation.h"

enum { TURNS_COMPARED = 20 }; /* In which the world moves. */

void end_twin(run *of)
{
    tl_room_destroy(of->twin.room);
    tl__saved_room__free_unpacked(of->twin.saved, NULL);
    of->twin = (twin){0};
}

static void begin_twin(simulation *sim, run *of)
{
    tl_pool pool = {0};
    tl_error error;
    const Tl__SavedRoom *saved = tl_room_save(of->room, &pool, &error);
    REQUIRE(sim, saved, "room %s cannot be saved: %s", of->name, error.message);
    twin *made = &of->twin;
    made->saved = tl_message_copy(&saved->base);
    tl_pool_free(&pool);
    tl_room_options options = room_options();
    bool is_exact;
    made->room = tl_room_restore(made->saved, &options, &is_exact, &error);
    REQUIRE(sim, made->room, "room %s cannot be restored: %s: %s", of->name, error.path, error.message);
    trace(sim, "room %s gets a twin at tick %" PRIu64, of->name, tl_room_tick(of->room));
    made->last_tick = tl_room_world_tick(of->room) + TURNS_COMPARED;
    sim->counts[is_exact ? EXACT_SAVES : INEXACT_SAVES]++;
    if (!is_exact)
        end_twin(of);
}

void check_twin(simulation *sim, run *of, const tl_room_turn *turn)
{
    tl_room *copy = of->twin.room;
    if (!copy) {
        bool stood_still = !turn->is_step || tl_room_is_paused(of->room);
        if (sim->phase == STORM && chance(sim, stood_still && turn->count > 0 ? 0.03 : 0.002))
            begin_twin(sim, of);
        return;
    }
    (turn->is_step ? tl_room_step : tl_room_pass)(copy, turn->inputs, turn->count, NULL, NULL);
    bool is_last = tl_room_world_tick(copy) >= of->twin.last_tick;
    REQUIRE(sim, hash_room(copy) == hash_room(of->room) && (!is_last || tl_room_hash(copy) == tl_room_hash(of->room)),
            "the twin of room %s differs at tick %" PRIu64, of->name, tl_room_tick(copy));
    REQUIRE(sim, tl_room_digest(copy) == tl_room_digest(of->room),
            "the twin of room %s has other events at tick %" PRIu64, of->name, tl_room_tick(copy));
    if (is_last)
        end_twin(of);
}
