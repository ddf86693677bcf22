#include "timeline.h"

#include <stdlib.h>

#include "proto/memory.h"

static int compare_cues(const void *left, const void *right)
{
    const tl_cue *a = left;
    const tl_cue *b = right;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

static bool resolve_cue(const tl_model *model, const Tl__Command *command, tl_cue *cue, tl_error *error)
{
    if (command->action_case == TL__COMMAND__ACTION_TAKE)
        return tl_fail(error, "only a player takes hold of a body; use throttle, force or impulse");
    cue->tick = command->tick;
    return tl_model_resolve(model, command, &cue->action, error) &&
           (command->has_tick || tl_fail(error, "a command in the timeline needs a \"tick\""));
}

bool tl_timeline_build(tl_timeline *timeline, const Tl__Scene *scene, const tl_model *model, tl_error *error)
{
    *timeline = (tl_timeline){.cues = tl_allocate(scene->n_timeline, sizeof(tl_cue)), .count = scene->n_timeline};
    for (size_t i = 0; i < timeline->count; i++) {
        timeline->cues[i].index = i;
        if (!resolve_cue(model, scene->timeline[i], &timeline->cues[i], error))
            return tl_fail_within(error, "timeline[%zu]", i);
    }
    qsort(timeline->cues, timeline->count, sizeof(tl_cue), compare_cues);
    return true;
}

void tl_timeline_free(tl_timeline *timeline)
{
    free(timeline->cues);
}

const tl_cue *tl_timeline_take(tl_timeline *timeline, uint64_t tick)
{
    bool is_due = timeline->next < timeline->count && timeline->cues[timeline->next].tick <= tick;
    return is_due ? &timeline->cues[timeline->next++] : NULL;
}
