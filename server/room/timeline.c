#include "timeline.h"

#include <stdlib.h>

#include "internal.h"

static int compare_cues(const void *left, const void *right)
{
    const tl_cue *a = left;
    const tl_cue *b = right;
    if (a->command->tick != b->command->tick)
        return a->command->tick < b->command->tick ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

static bool check_cue(const Tl__Command *command, tl_error *error)
{
    if (command->action_case == TL__COMMAND__ACTION_PAUSE || command->action_case == TL__COMMAND__ACTION_RESUME)
        return tl_fail(error, "a timeline stands still in a pause, so it can neither pause nor resume");
    if (command->action_case == TL__COMMAND__ACTION_JOIN && (command->join->name || command->join->visitor))
        return tl_fail_at(error, "join", "in a timeline it has no \"name\" or \"visitor\"; write \"player\" beside it");
    if (command->player ? !command->player[0] : tl_needs_player(command))
        return tl_fail(error, "only a player can do that, so it needs a \"player\"");
    return command->has_tick || tl_fail(error, "a command in the timeline needs a \"tick\"");
}

/* Which bodies there will be is known only if neither rules nor players make any. */
static bool is_foreseeable(const Tl__Scene *scene)
{
    for (size_t i = 0; i < scene->n_timeline; i++)
        if (scene->timeline[i]->player)
            return false;
    return !scene->rules;
}

static bool rehearse(const tl_timeline *timeline, tl_model *stage, tl_error *error)
{
    for (const tl_cue *cue = timeline->cues; cue < timeline->cues + timeline->count; cue++)
        if (tl_acts_on_world(cue->command) && !tl_model_rehearse(stage, cue->command, error))
            return tl_fail_within(error, "timeline[%zu]", cue->index);
    return true;
}

bool tl_timeline_build(tl_timeline *timeline, const Tl__Scene *scene, tl_model *model, tl_error *error)
{
    *timeline = (tl_timeline){.cues = tl_allocate(scene->n_timeline, sizeof(tl_cue)), .count = scene->n_timeline};
    bool has_edits = false;
    for (size_t i = 0; i < timeline->count; i++) {
        if (!check_cue(scene->timeline[i], error))
            return tl_fail_within(error, "timeline[%zu]", i);
        timeline->cues[i] = (tl_cue){scene->timeline[i], i};
        has_edits |= tl_command_is_edit(scene->timeline[i]);
    }
    qsort(timeline->cues, timeline->count, sizeof(tl_cue), compare_cues);
    if (!is_foreseeable(scene))
        return true;
    if (!has_edits)
        return rehearse(timeline, model, error);

    /* Later commands depend on what the edits did, so those are carried out on a model that is never stepped. */
    tl_model *stage = tl_model_create_alike(model, error);
    bool sound = stage && rehearse(timeline, stage, error);
    tl_model_destroy(stage);
    return sound;
}

void tl_timeline_free(tl_timeline *timeline)
{
    free(timeline->cues);
}

const tl_cue *tl_timeline_take(tl_timeline *timeline, uint64_t tick)
{
    bool is_due = timeline->next < timeline->count && timeline->cues[timeline->next].command->tick <= tick;
    return is_due ? &timeline->cues[timeline->next++] : NULL;
}
