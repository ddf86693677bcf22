/* Keeps a forecast of the player's bodies up to date, and hides its corrections. */
#ifndef TL_CLIENT_PREDICTOR_H
#define TL_CLIENT_PREDICTOR_H

#include "mirror.h"

typedef struct tl_predictor tl_predictor;

/* Copies the Welcome's setting. NULL if this build cannot run it. */
tl_predictor *tl_predictor_create(const Tl__Scene *setting);
void tl_predictor_destroy(tl_predictor *predictor); /* Takes NULL too. */

/* Copies an action that has been put in the outbox. The second call stamps those that have no tick yet. */
void tl_predictor_log(tl_predictor *predictor, const Tl__Action *action, uint64_t number);
void tl_predictor_stamp(tl_predictor *predictor, uint64_t tick);

/* Copies the state, if it is the newest. */
void tl_predictor_take_state(tl_predictor *predictor, const Tl__OwnState *own, uint64_t tick);

/* As tl_scenery_take_geometry. */
void tl_predictor_take_geometry(tl_predictor *predictor, uint64_t hash, Tl__Shape *shape);

/* Does the work of a frame, in which inputs are stamped with the whole part of `present`. */
void tl_predictor_advance(tl_predictor *predictor, tl_client *client, double present, double now);

/* Each is false if the body is not predicted. */
bool tl_predictor_read(const tl_predictor *predictor, uint32_t id, tl_kinematics *state, uint64_t *tick);
bool tl_predictor_draw(const tl_predictor *predictor, uint32_t id, tl_kinematics *state, uint64_t *tick);

/* Fills in the errors. */
void tl_predictor_report(const tl_predictor *predictor, tl_client_statistics *statistics);

#endif
