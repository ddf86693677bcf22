/* Which joints there are. */
#include <stdlib.h>

#include "check.h"
#include "description.h"
#include "internal.h"

bool tl_check_new_joint_name(const tl_model *model, const char *name, tl_error *error)
{
    return tl_check_name(name, error) && (!tl_names_find(&model->joints_by_name, name) ||
                                          tl_fail_at(error, "name", "there is already a joint \"%s\"", name));
}

static bool find_frame(const tl_model *model, const tl_model_body *body, tl_point at, tl_vec3 axis,
                       tl_joint_frame *frame, tl_error *error)
{
    tl_status status = tl_joint_frame_at(model->world, body ? body->handle : (tl_body_id){0}, at, axis, frame);
    double reach = status == TL_OK ? tl_length(frame->position.x, frame->position.y, frame->position.z) : 0;
    return (status == TL_OK && (!body || reach <= TL_MAX_LENGTH)) ||
           tl_fail(error, "its point lies more than %g m from one of its bodies", TL_MAX_LENGTH);
}

bool tl_anchor_joint(const tl_model *model, const tl_model_body *a, const tl_model_body *b, tl_joint_plan *plan,
                     tl_error *error)
{
    tl_body_state state;
    if (plan->at_origin && tl_body_get_state(model->world, b->handle, &state) == TL_OK)
        plan->at_a = plan->at_b = state.position;
    return find_frame(model, a, plan->at_a, plan->axis, &plan->def.frame_a, error) &&
           find_frame(model, b, plan->at_b, plan->axis, &plan->def.frame_b, error);
}

static void attach(tl_joint_end *end, tl_model_joint *joint, tl_model_body *body)
{
    *end = (tl_joint_end){.joint = joint, .body = body};
    if (body)
        LIST_INSERT_HEAD(&body->joints, end, link);
}

static void detach(tl_joint_end *end)
{
    if (end->body)
        LIST_REMOVE(end, link);
}

bool tl_add_joint(tl_model *model, const Tl__Joint *description, bool lasts, tl_model_body *a, tl_model_body *b,
                  tl_joint_def *def, tl_error *error)
{
    if (a == b)
        return tl_fail_at(error, "b", "a joint needs two different bodies; without \"a\", b is tied to the world");
    if (!tl_check_room_for(model, (tl_bulk){.joints = 1}, error) ||
        !tl_check_new_joint_name(model, description->name, error))
        return false;
    def->a = a ? a->handle : (tl_body_id){0};
    def->b = b->handle;
    tl_joint_id handle;
    tl_status status = tl_joint_create(model->world, def, &handle);
    if (status != TL_OK)
        return tl_fail(error, "the joint cannot be made: %s", tl_status_text(status));

    tl_model_joint *joint = tl_allocate(1, sizeof *joint);
    *joint = (tl_model_joint){.handle = handle, .frame_a = def->frame_a, .frame_b = def->frame_b};
    joint->own = lasts ? NULL : tl_message_copy(&description->base);
    joint->description = lasts ? description : joint->own;
    attach(&joint->a, joint, a);
    attach(&joint->b, joint, b);
    TAILQ_INSERT_TAIL(&model->joints, joint, link);
    model->joint_count++;
    model->joints_by_index =
        tl_reserve(model->joints_by_index, &model->joint_capacity, handle.index + 1, sizeof(tl_model_joint *));
    model->joints_by_index[handle.index] = joint;
    if (description->name[0])
        tl_names_put(&model->joints_by_name, joint->description->name, handle.index + 1);
    return true;
}

bool tl_add_described_joint(tl_model *model, const Tl__Joint *description, bool lasts, tl_error *error)
{
    tl_model_body *a = description->a ? tl_body_named(model, "a", description->a, error) : NULL;
    if (description->a && !a)
        return false;
    tl_model_body *b = tl_body_named(model, "b", description->b, error);
    tl_joint_plan plan;
    return b && tl_plan_joint(description, &plan, error) && tl_anchor_joint(model, a, b, &plan, error) &&
           tl_add_joint(model, description, lasts, a, b, &plan.def, error);
}

static void free_joint(tl_model *model, tl_model_joint *joint)
{
    TAILQ_REMOVE(&model->joints, joint, link);
    tl__joint__free_unpacked(joint->own, NULL);
    free(joint);
}

void tl_remove_joint(tl_model *model, tl_model_joint *joint)
{
    (void)tl_joint_destroy(model->world, joint->handle);
    detach(&joint->a);
    detach(&joint->b);
    tl_names_remove(&model->joints_by_name, joint->description->name);
    model->joint_count--;
    free_joint(model, joint);
}

void tl_free_joints(tl_model *model)
{
    for (tl_model_joint *joint = TAILQ_FIRST(&model->joints), *next; joint; joint = next) {
        next = TAILQ_NEXT(joint, link);
        free_joint(model, joint);
    }
    tl_names_free(&model->joints_by_name);
    free(model->joints_by_index);
}
