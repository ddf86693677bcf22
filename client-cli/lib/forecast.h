/* One run of the player's bodies, from a state of the server's and through the actions that it had not seen yet. */
#ifndef TL_CLIENT_FORECAST_H
#define TL_CLIENT_FORECAST_H

#include "scenery.h"

typedef struct tl_forecast_body {
    uint32_t id, model_id;
    tl_kinematics before, state; /* At the forecast's tick, and the one before. */
} tl_forecast_body;

/* Zero is a forecast of nothing. */
typedef struct tl_forecast {
    tl_model *model;
    uint64_t tick;
    uint64_t last_action; /* That has had its turn. */
    bool paused;
    bool rests; /* The bodies sleep, and nothing has been asked of them. */
    tl_forecast_body bodies[TL_MAX_OWN_BODIES];
    size_t body_count;
    Tl__HoldEnd *hold_ends;
    size_t hold_end_count, hold_end_capacity;
    tl_pool pool; /* Holds their commands. */
} tl_forecast;

/* Takes over the model, which was made from the cast and may be NULL. The own state must outlive the forecast. */
tl_forecast tl_forecast_start(tl_model *model, const tl_casting *casting, const tl_excerpt_body *cast, size_t count);

/* Takes the step from its tick, as the server will. The actions are in order, and must outlive the forecast. */
void tl_forecast_step(tl_forecast *forecast, Tl__Action *const *actions, size_t count);

/* NULL if it has no such body. */
const tl_forecast_body *tl_forecast_find(const tl_forecast *forecast, uint32_t id);

void tl_forecast_free(tl_forecast *forecast);

#endif
