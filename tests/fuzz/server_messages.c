/* All else that a server sends: answers, geometry, properties, the states of prediction, lockstep and batches. */
#include "transcript.h"

static void sow(tl_pool *pool)
{
    const tl_client_options usual = {.world_events = true}, predicting = {.predict = true, .interpolate = true};
    const session sessions[] = {
        {"parts", false, usual, CALLS(WAIT, WAIT, WAIT, WAIT, CAST_RAY, OVERLAP, INSPECT, FETCH, WAIT, WAIT, WAIT)},
        {"parts", false, predicting, CALLS(WAIT, WAIT, WAIT, WAIT, PUSH, WAIT, WAIT, WAIT, WAIT, WAIT, WAIT, WAIT)},
        {"game", false, predicting,
         CALLS(WAIT, WAIT, WAIT, WAIT, THROTTLE, GIMBAL, PUSH, WAIT, WAIT, PAUSE, WAIT, WAIT)},
        {"game", false, usual, CALLS(WAIT, WAIT, WAIT, WAIT, SEND, ASK_OUTLINE, WAIT, RESET, WAIT, WAIT, WAIT, WAIT)},
        {"lagrange", false, usual,
         CALLS(WAIT, WAIT, WAIT, WAIT, ASK_MECHANISMS, ASK_FIELD, INSPECT, FINISH, WAIT, WAIT, WAIT, WAIT)},
        {"game", true, usual, CALLS(WAIT, WAIT, WAIT, THROTTLE, STEP, WAIT, WAIT, SPAWN, REMOVE, STEP, WAIT, WAIT)},
        {"game",
         false,
         {.lobby = true},
         CALLS(WAIT, ASK_STATUS, LIST_ROOMS, LIST_SCENES, OPEN_BATCH, WAIT, STEP_BATCH, WAIT)},
    };
    for (size_t i = 0; i < COUNT(sessions); i++)
        sow_session(sessions[i], pool);
}

const fuzz_target target = {.try_message = try_transcript, .schema = &fuzz__transcript__descriptor, .sow = sow};
