/* A scene's commands, checked and put in the order in which they act. */
#ifndef TL_ROOM_TIMELINE_H
#define TL_ROOM_TIMELINE_H

#include "model/model.h"

typedef struct tl_cue {
    const Tl__Command *command;
    size_t index; /* In the scene's timeline. */
} tl_cue;

typedef struct tl_timeline {
    tl_cue *cues; /* By tick, and then as written. */
    size_t count, next;
} tl_timeline;

/* The model is at tick 0, and stays as it is. The timeline must be freed even if this fails. */
bool tl_timeline_build(tl_timeline *timeline, const Tl__Scene *scene, tl_model *model, tl_error *error);
void tl_timeline_free(tl_timeline *timeline);

/* Takes the next cue if it is due by the tick. Otherwise NULL. */
const tl_cue *tl_timeline_take(tl_timeline *timeline, uint64_t tick);

#endif
