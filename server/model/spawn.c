/* The commands `spawn` and `remove`. */
#include "check.h"
#include "internal.h"

static bool spawn_body(tl_model *model, const Tl__Body *description, tl_error *error)
{
    tl_source *source = tl_source_create(description);
    if (tl_add_described_body(model, source, error))
        return true;
    tl_source_destroy(source);
    return false;
}

static bool spawn_kind(tl_model *model, const Tl__Spawn *spawn, tl_error *error)
{
    switch (spawn->kind_case) {
    case TL__SPAWN__KIND_BODY:
        return spawn_body(model, spawn->body, error) || tl_fail_within(error, "body");
    case TL__SPAWN__KIND_INSTANCE:
        return tl_add_instance(model, spawn->instance, error) || tl_fail_within(error, "instance");
    case TL__SPAWN__KIND_JOINT:
        return tl_add_described_joint(model, spawn->joint, false, error) || tl_fail_within(error, "joint");
    default:
        return tl_fail(error, "a spawn needs one of body, instance and joint");
    }
}

bool tl_edit_spawn(tl_model *model, const Tl__Spawn *spawn, tl_error *error)
{
    uint32_t id = model->last_id;
    if (!spawn_kind(model, spawn, error))
        return false;
    model->newcomers += model->last_id - id;
    while (id < model->last_id)
        tl_note_edit(model, tl_body_with_id(model, ++id), NULL);
    return true;
}

static bool remove_instance(tl_model *model, const char *name, tl_error *error)
{
    uint32_t id = tl_names_find(&model->ids_by_instance, name);
    if (!id)
        return tl_fail_at(error, "instance", "there is no instance \"%.255s\"", name);
    for (; id; id = tl_names_find(&model->ids_by_instance, name))
        tl_remove_body(model, tl_body_with_id(model, id));
    return true;
}

static bool remove_joint(tl_model *model, const char *name, tl_error *error)
{
    uint32_t number = tl_names_find(&model->joints_by_name, name);
    if (!number)
        return tl_fail_at(error, "joint", "there is no joint \"%.255s\"", name);
    tl_remove_joint(model, model->joints_by_index[number - 1]);
    return true;
}

static bool remove_if_found(tl_model *model, tl_model_body *body)
{
    if (body)
        tl_remove_body(model, body);
    return body != NULL;
}

bool tl_edit_remove(tl_model *model, const Tl__Remove *remove, tl_error *error)
{
    switch (remove->kind_case) {
    case TL__REMOVE__KIND_BODY:
        return remove_if_found(model, tl_body_named(model, "body", remove->body, error));
    case TL__REMOVE__KIND_ID:
        return remove_if_found(model, tl_body_with_id(model, remove->id)) ||
               tl_fail_at(error, "id", "there is no body with the id %u", remove->id);
    case TL__REMOVE__KIND_INSTANCE:
        return remove_instance(model, remove->instance, error);
    case TL__REMOVE__KIND_JOINT:
        return remove_joint(model, remove->joint, error);
    default:
        return tl_fail(error, "a remove needs one of body, id, instance and joint");
    }
}
