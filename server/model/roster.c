/* Which bodies there are, by id and by name. */
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "description.h"
#include "internal.h"
#include "proto/text.h"

/* A player can send wrong names every tick, so the search for a likely one is bounded. */
enum { MAX_BODIES_SUGGESTED = 256 };

enum { PAGE_IDS = 512 };

/* A page goes with its last body, so that spawning and removing for ever takes next to no memory. */
typedef struct tl_id_page {
    uint32_t count;
    tl_model_body *bodies[PAGE_IDS];
} tl_id_page;

static void file_by_id(tl_model *model, tl_model_body *body)
{
    size_t number = body->id / PAGE_IDS;
    model->pages = tl_reserve(model->pages, &model->page_capacity, number + 1, sizeof(tl_id_page *));
    while (model->page_count <= number)
        model->pages[model->page_count++] = NULL;
    if (!model->pages[number])
        model->pages[number] = tl_allocate(1, sizeof(tl_id_page));
    model->pages[number]->bodies[body->id % PAGE_IDS] = body;
    model->pages[number]->count++;
}

static void free_body(tl_model *model, tl_model_body *body)
{
    tl_id_page **page = &model->pages[body->id / PAGE_IDS];
    (*page)->bodies[body->id % PAGE_IDS] = NULL;
    if (--(*page)->count == 0) {
        free(*page);
        *page = NULL;
    }
    tl_description_free(body->own);
    if (body->source->kind == TL_SOURCE_SPAWN)
        tl_source_destroy(body->source);
    free(body->instance_name);
    free(body->aims);
    free(body->trail);
    free(body);
}

tl_model_body *tl_recent_body_with_id(const tl_model *model, uint32_t id)
{
    const tl_id_page *page = id / PAGE_IDS < model->page_count ? model->pages[id / PAGE_IDS] : NULL;
    return page ? page->bodies[id % PAGE_IDS] : NULL;
}

tl_model_body *tl_body_with_id(const tl_model *model, uint32_t id)
{
    tl_model_body *body = tl_recent_body_with_id(model, id);
    return body && !body->removed ? body : NULL;
}

bool tl_is_in_sight(const tl_model *model, const tl_model_body *body)
{
    return body && !(model->hidden >> body->group & 1);
}

static void refuse_unknown_body(const tl_model *model, const char *key, const char *name, tl_error *error)
{
    tl_suggestion suggestion = {.word = name};
    const tl_model_body *body = TAILQ_FIRST(&model->bodies);
    for (int i = 0; body && i < MAX_BODIES_SUGGESTED; i++, body = TAILQ_NEXT(body, link))
        if (body->description->name[0] && tl_is_in_sight(model, body))
            tl_suggestion_offer(&suggestion, body->description->name);
    suggestion.cut_short |= body != NULL;
    tl_fail_at(error, key, "there is no body \"%.255s\"%s", name, tl_suggestion_hint(&suggestion, "there are"));
}

tl_model_body *tl_body_named(const tl_model *model, const char *key, const char *name, tl_error *error)
{
    if (!name) {
        tl_check_given(key, false, error);
        return NULL;
    }
    tl_model_body *body = tl_body_with_id(model, tl_names_find(&model->ids_by_name, name));
    if (tl_is_in_sight(model, body))
        return body;
    refuse_unknown_body(model, key, name, error);
    return NULL;
}

bool tl_model_find_body(const tl_model *model, const char *name, uint32_t *id, tl_error *error)
{
    const tl_model_body *body = tl_body_named(model, "body", name, error);
    *id = body ? body->id : 0;
    return body != NULL;
}

uint32_t tl_model_body_named(const tl_model *model, const char *name)
{
    return tl_names_find(&model->ids_by_name, name);
}

uint32_t tl_model_body_group(const tl_model *model, uint32_t id)
{
    const tl_model_body *body = tl_recent_body_with_id(model, id);
    return body ? body->group : 0;
}

void tl_model_hide(tl_model *model, uint32_t groups)
{
    model->hidden = groups;
}

bool tl_check_new_body_name(const tl_model *model, const char *name, tl_error *error)
{
    const tl_model_body *namesake = tl_body_with_id(model, tl_names_find(&model->ids_by_name, name));
    if (!namesake)
        return tl_check_name(name, error);
    if (namesake->instance || namesake->source->kind == TL_SOURCE_SPAWN)
        return tl_fail_at(error, "name", "there is already a body \"%s\"", name);
    return tl_fail_at(error, "name", "\"%s\" is already the name of bodies[%u]", name, namesake->source->body_index);
}

static void describe(tl_model *model, tl_model_body *body, Tl__Body *own)
{
    body->own = own;
    body->description = own ? own : body->source->body;
    body->revision++;
    (void)tl_check_group(model->scene, body->description->group, &body->group, &(tl_error){0});
    if (own || body->source->kind == TL_SOURCE_SPAWN)
        body->digest = tl_description_digest(body->description);
    if (body->description->name[0])
        tl_names_put(&model->ids_by_name, body->description->name, body->id);
}

static void append_edit(tl_edits *edits, tl_edit edit)
{
    edits->items = tl_reserve(edits->items, &edits->capacity, edits->count + 1, sizeof edit);
    edits->items[edits->count++] = edit;
}

static void add_edit(tl_model *model, tl_edit edit)
{
    append_edit(&model->edits[model->steps % TL_EDIT_STEPS], edit);
}

tl_model_body *tl_add_body(tl_model *model, tl_source *source, Tl__Body *own, tl_body_def *def, tl_error *error)
{
    def->user = model->last_id + 1;
    tl_body_id handle;
    tl_status status = tl_body_create(model->world, def, &handle);
    if (status != TL_OK) {
        tl_refuse_plan(status, error);
        return NULL;
    }
    tl_model_body *body = tl_allocate(1, sizeof *body);
    *body = (tl_model_body){.id = ++model->last_id, .handle = handle, .source = source};
    describe(model, body, own);
    file_by_id(model, body);
    TAILQ_INSERT_TAIL(&model->bodies, body, link);
    model->body_count++;
    model->body_bytes += tl_body_bulk(model, source->body).bytes;
    model->ids_by_index = tl_reserve(model->ids_by_index, &model->index_capacity, handle.index + 1, sizeof body->id);
    model->ids_by_index[handle.index] = body->id;
    return body;
}

tl_model_body *tl_add_described_body(tl_model *model, tl_source *source, tl_error *error)
{
    tl_body_plan plan;
    bool sound = tl_check_room_for(model, tl_body_bulk(model, source->body), error) &&
                 tl_check_new_body_name(model, source->body->name, error) &&
                 tl_plan_body(model->scene, source->body, source, &plan, error) &&
                 tl_check_in_bounds(model, plan.def.position, error);
    return sound ? tl_add_body(model, source, NULL, &plan.def, error) : NULL;
}

void tl_join_instance(tl_model *model, tl_model_body *body, uint32_t instance, const char *name)
{
    body->instance = instance;
    if (!name[0])
        return;
    body->instance_name = tl_copy_text(name);
    if (!tl_names_find(&model->ids_by_instance, name))
        tl_names_put(&model->ids_by_instance, body->instance_name, body->id);
}

/* An instance's bodies are neighbors in the list, so its name passes to the next. */
static void leave_instance(tl_model *model, const tl_model_body *body)
{
    if (!body->instance_name || tl_names_find(&model->ids_by_instance, body->instance_name) != body->id)
        return;
    tl_names_remove(&model->ids_by_instance, body->instance_name);
    const tl_model_body *next = TAILQ_NEXT(body, link);
    if (next && next->instance == body->instance && next->instance_name)
        tl_names_put(&model->ids_by_instance, next->instance_name, next->id);
}

void tl_remove_body(tl_model *model, tl_model_body *body)
{
    while (!LIST_EMPTY(&body->joints))
        tl_remove_joint(model, LIST_FIRST(&body->joints)->joint);
    if (body->mechanism)
        tl_end_mechanism(model, body->mechanism);
    tl_end_forces_on(model, body);
    tl_drop_hold(body);
    (void)tl_body_destroy(model->world, body->handle);

    leave_instance(model, body);
    tl_names_remove(&model->ids_by_name, body->description->name);
    TAILQ_REMOVE(&model->bodies, body, link);
    model->body_count--;
    model->body_bytes -= tl_body_bulk(model, body->source->body).bytes;
    body->removed = true;
    body->removed_at = model->tick;
    add_edit(model, (tl_edit){.id = body->id, .removed = body});
}

void tl_note_edit(tl_model *model, tl_model_body *body, Tl__Body *own)
{
    add_edit(model, (tl_edit){.id = body->id, .replaced = own ? body->own : NULL});
    if (own)
        describe(model, body, own);
}

size_t tl_model_edit_count(const tl_model *model)
{
    return model->edits[model->steps % TL_EDIT_STEPS].count;
}

uint32_t tl_model_edited_body(const tl_model *model, size_t index)
{
    return model->edits[model->steps % TL_EDIT_STEPS].items[index].id;
}

static void forget_edits(tl_model *model, tl_edits *edits)
{
    for (size_t i = 0; i < edits->count; i++) {
        tl_description_free(edits->items[i].replaced);
        if (edits->items[i].removed)
            free_body(model, edits->items[i].removed);
    }
    edits->count = 0;
}

/* A removed body's contacts end in the world's next move, and those events are read until the move after it. */
static bool has_events_to_come(const tl_model *model, const tl_model_body *body)
{
    return body->id <= model->last_id - model->newcomers && model->tick < body->removed_at + 2;
}

static void hold_over(tl_model *model, tl_edits *from, tl_edits *to)
{
    for (size_t i = 0; i < from->count; i++) {
        tl_edit *edit = &from->items[i];
        if (edit->removed && has_events_to_come(model, edit->removed)) {
            append_edit(to, *edit);
            edit->removed = NULL;
        }
    }
    forget_edits(model, from);
}

void tl_forget_old_edits(tl_model *model)
{
    if (!model->stood_still && model->held_over.count > 0) {
        tl_edits earlier = model->held_over;
        model->held_over = (tl_edits){0};
        hold_over(model, &earlier, &model->held_over);
        free(earlier.items);
    }
    hold_over(model, &model->edits[model->steps % TL_EDIT_STEPS], &model->held_over);
}

void tl_free_bodies(tl_model *model)
{
    forget_edits(model, &model->held_over);
    free(model->held_over.items);
    for (tl_edits *edits = model->edits; edits < model->edits + TL_EDIT_STEPS; edits++) {
        forget_edits(model, edits);
        free(edits->items);
    }
    for (tl_model_body *body = TAILQ_FIRST(&model->bodies), *next; body; body = next) {
        next = TAILQ_NEXT(body, link);
        free_body(model, body);
    }
    tl_names_free(&model->ids_by_name);
    tl_names_free(&model->ids_by_instance);
    free(model->pages);
    free(model->ids_by_index);
}
