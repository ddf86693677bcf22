/* Queries, checked and answered. */
#include <stdlib.h>

#include "check.h"
#include "internal.h"
#include "proto/text.h"
#include "write.h"

enum { MAX_LISTED_BYTES = 256 << 10, MAX_MECHANISMS_SUGGESTED = 1000 };

/* A query in the course of being answered. */
typedef struct asking {
    tl_model *model;
    double ago;
    tl_query_filter filter;
    tl_geometry *geometry; /* Of its shape. */
    tl_pool *pool;
    Tl__Answer *answer;
} asking;

static void keep_name(const asking *ask, char **name)
{
    *name = tl_pool_keep(ask->pool, *name);
}

static char *name_of(const asking *ask, uint32_t id)
{
    char *name = tl_body_with_id(ask->model, id)->description->name;
    keep_name(ask, &name);
    return name;
}

static bool can_be_found(void *context, tl_body_id handle)
{
    const asking *ask = context;
    const tl_model_body *body = tl_body_with_id(ask->model, ask->model->ids_by_index[handle.index]);
    return tl_is_in_sight(ask->model, body) && tl_existed(ask->model, body, ask->ago);
}

static bool read_filter(asking *ask, const Tl__Query *query, tl_error *error)
{
    ask->filter.accepts = ask->model->hidden || ask->ago > 0 ? can_be_found : NULL;
    ask->filter.context = ask;
    if (ask->ago > 0)
        ask->filter.poses = tl_past_poses(ask->model, ask->ago, ask->pool, &ask->filter.pose_count);
    ask->filter.sensors = query->sensors;
    if (query->ignore) {
        const tl_model_body *ignored = tl_body_named(ask->model, "ignore", query->ignore, error);
        if (!ignored)
            return false;
        ask->filter.ignore = ignored->handle;
    }
    return tl_plan_layers(ask->model->scene, "mask", query->mask, &ask->filter.mask, error);
}

static bool read_path(const double *direction, size_t count, double distance, tl_vec3 *path, tl_error *error)
{
    float length;
    if (!tl_check_direction("direction", direction, count, path, error) ||
        !tl_check_float("distance", distance, TL_MIN_LENGTH, TL_MAX_LENGTH, &length, error))
        return false;
    *path = (tl_vec3){path->x * length, path->y * length, path->z * length};
    return true;
}

static bool read_shape(asking *ask, const Tl__Shape *shape, tl_shape_def *def, tl_error *error)
{
    if (!shape)
        return tl_check_given("shape", false, error);
    if (tl_is_surface(shape))
        return tl_fail_at(error, "shape", "a query takes a box, a sphere, a capsule or a hull");
    return tl_plan_shape(shape, &ask->geometry, def, error) || tl_fail_within(error, "shape");
}

static bool check_status(tl_status status, tl_error *error)
{
    return status == TL_OK || tl_fail(error, "%s", tl_status_text(status));
}

static void answer_hit(const asking *ask, const tl_hit *hit)
{
    if (!hit->body.generation)
        return;
    Tl__Hit *message = tl_pool_message(ask->pool, &tl__hit__descriptor);
    TL_GIVE(*message, id, ask->model->ids_by_index[hit->body.index]);
    message->body = name_of(ask, message->id);
    TL_GIVE(*message, shape, hit->shape);
    TL_GIVE(*message, distance, hit->distance);
    TL_GIVE_VECTOR(ask->pool, message, point, hit->point);
    TL_GIVE_VECTOR(ask->pool, message, normal, hit->normal);
    ask->answer->kind_case = TL__ANSWER__KIND_HIT;
    ask->answer->hit = message;
}

static bool cast_ray(asking *ask, const Tl__RayCast *ray, tl_error *error)
{
    tl_point origin = {0};
    tl_vec3 path;
    tl_hit hit;
    if (!tl_check_place("origin", TL_LIST(ray, origin), &origin, error) ||
        !read_path(TL_LIST(ray, direction), ray->distance, &path, error) ||
        !check_status(tl_world_cast_ray(ask->model->world, origin, path, &ask->filter, &hit), error))
        return false;
    answer_hit(ask, &hit);
    return true;
}

static bool cast_shape(asking *ask, const Tl__ShapeCast *cast, tl_error *error)
{
    tl_point origin = {0};
    tl_vec3 path;
    tl_shape_def shape;
    tl_hit hit;
    if (!tl_check_place("origin", TL_LIST(cast, origin), &origin, error) ||
        !read_path(TL_LIST(cast, direction), cast->distance, &path, error) ||
        !read_shape(ask, cast->shape, &shape, error) ||
        !check_status(tl_world_cast_shape(ask->model->world, &shape, origin, path, &ask->filter, &hit), error))
        return false;
    answer_hit(ask, &hit);
    return true;
}

static int compare_ids(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return a < b ? -1 : a > b;
}

static void answer_overlap(const asking *ask, const tl_body_id *handles, size_t count, size_t limit)
{
    uint32_t *ids = tl_pool_allocate(ask->pool, count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = ask->model->ids_by_index[handles[i].index];
    qsort(ids, count, sizeof *ids, compare_ids);

    Tl__Found *found = tl_pool_message(ask->pool, &tl__found__descriptor);
    TL_GIVE(*found, count, (uint32_t)count);
    found->n_bodies = count < limit ? count : limit;
    found->bodies = tl_pool_allocate(ask->pool, found->n_bodies, sizeof(Tl__FoundBody *));
    for (size_t i = 0; i < found->n_bodies; i++) {
        found->bodies[i] = tl_pool_message(ask->pool, &tl__found_body__descriptor);
        TL_GIVE(*found->bodies[i], id, ids[i]);
        found->bodies[i]->name = name_of(ask, ids[i]);
    }
    ask->answer->kind_case = TL__ANSWER__KIND_OVERLAP;
    ask->answer->overlap = found;
}

static bool find_overlaps(asking *ask, const Tl__Overlap *overlap, tl_error *error)
{
    tl_point origin = {0};
    tl_shape_def shape;
    const tl_body_id *handles;
    size_t count;
    if (!tl_check_place("origin", TL_LIST(overlap, origin), &origin, error) ||
        !read_shape(ask, overlap->shape, &shape, error) ||
        !check_status(tl_world_overlap(ask->model->world, &shape, origin, &ask->filter, &handles, &count), error))
        return false;
    answer_overlap(ask, handles, count, overlap->limit);
    return true;
}

static Tl__MechanismState *inspect_mechanism(asking *ask, const tl_model_mechanism *mechanism)
{
    Tl__MechanismState *state = tl_report_mechanism(ask->model, mechanism, ask->pool);
    keep_name(ask, &state->name);
    for (size_t i = 0; i < state->n_coordinates; i++)
        keep_name(ask, &state->coordinates[i]->name);
    for (size_t i = 0; i < state->n_bodies; i++)
        keep_name(ask, &state->bodies[i]->name);
    for (size_t i = 0; i < state->n_constraints; i++)
        keep_name(ask, &state->constraints[i]->name);
    return state;
}

static bool inspect(asking *ask, const Tl__Inspect *query, tl_error *error)
{
    const tl_model_body *body = tl_body_named(ask->model, "body", query->body, error);
    if (!body)
        return false;
    Tl__BodyState *state = tl_report_body(ask->model, body, ask->pool);
    keep_name(ask, &state->name);
    for (size_t i = 0; state->rays && i < state->rays->n_items; i++) {
        keep_name(ask, &state->rays->items[i]->name);
        keep_name(ask, &state->rays->items[i]->body);
    }
    ask->answer->kind_case = TL__ANSWER__KIND_BODY;
    ask->answer->body = state;
    if (body->mechanism && tl_is_mechanism_shown(ask->model, body->mechanism))
        ask->answer->mechanism = inspect_mechanism(ask, body->mechanism);
    return true;
}

static bool refuse_unknown_mechanism(const tl_model *model, const char *name, tl_error *error)
{
    tl_suggestion suggestion = {.word = name, .cut_short = model->scene->n_mechanisms > MAX_MECHANISMS_SUGGESTED};
    for (size_t i = 0; i < model->scene->n_mechanisms && i < MAX_MECHANISMS_SUGGESTED; i++)
        if (tl_is_mechanism_shown(model, &model->mechanisms[i]) && model->mechanisms[i].description->name[0])
            tl_suggestion_offer(&suggestion, model->mechanisms[i].description->name);
    return tl_fail_at(error, "name", "there is no mechanism \"%.255s\"%s", name,
                      tl_suggestion_hint(&suggestion, "there are"));
}

static bool list_mechanisms(asking *ask, const Tl__ListMechanisms *query, tl_error *error)
{
    const tl_model *model = ask->model;
    size_t first = 0, end = model->scene->n_mechanisms, size = 0;
    if (query->name) {
        end = tl_names_find(&model->mechanisms_by_name, query->name);
        if (end == 0 || (model->hidden && !tl_is_mechanism_shown(model, &model->mechanisms[end - 1])))
            return refuse_unknown_mechanism(model, query->name, error);
        first = end - 1;
    }
    Tl__FoundMechanisms *found = tl_pool_message(ask->pool, &tl__found_mechanisms__descriptor);
    found->has_count = true;
    found->mechanisms = tl_pool_allocate(ask->pool, end - first, sizeof(Tl__MechanismState *));
    for (size_t i = first; i < end; i++) {
        if (!tl_is_mechanism_shown(model, &model->mechanisms[i]))
            continue;
        found->count++;
        if (found->count <= query->skip || size >= MAX_LISTED_BYTES)
            continue;
        Tl__MechanismState *state = inspect_mechanism(ask, &model->mechanisms[i]);
        size += tl__mechanism_state__get_packed_size(state);
        found->mechanisms[found->n_mechanisms++] = state;
    }
    ask->answer->kind_case = TL__ANSWER__KIND_MECHANISMS;
    ask->answer->mechanisms = found;
    return true;
}

static bool answer_kind(asking *ask, const Tl__Query *query, tl_error *error)
{
    switch (query->kind_case) {
    case TL__QUERY__KIND_RAY:
        return cast_ray(ask, query->ray, error) || tl_fail_within(error, "ray");
    case TL__QUERY__KIND_CAST:
        return cast_shape(ask, query->cast, error) || tl_fail_within(error, "cast");
    case TL__QUERY__KIND_OVERLAP:
        return find_overlaps(ask, query->overlap, error) || tl_fail_within(error, "overlap");
    case TL__QUERY__KIND_INSPECT:
        return inspect(ask, query->inspect, error) || tl_fail_within(error, "inspect");
    case TL__QUERY__KIND_MECHANISMS:
        return list_mechanisms(ask, query->mechanisms, error) || tl_fail_within(error, "mechanisms");
    case TL__QUERY__KIND_FIELD:
        ask->answer->kind_case = TL__ANSWER__KIND_FIELD;
        ask->answer->field = tl_report_field(ask->model, query->field, ask->pool, error);
        return ask->answer->field || tl_fail_within(error, "field");
    case TL__QUERY__KIND_OUTLINE:
        ask->answer->kind_case = TL__ANSWER__KIND_OUTLINE;
        ask->answer->outline = tl_report_outline(ask->model->scene, ask->pool);
        return true;
    case TL__QUERY__KIND_WORKINGS:
        ask->answer->kind_case = TL__ANSWER__KIND_WORKINGS;
        ask->answer->workings = tl_report_workings(ask->model, ask->pool);
        return true;
    default:
        return tl_fail(error,
                       "a query needs one of ray, cast, overlap, inspect, mechanisms, field, outline and workings");
    }
}

Tl__Answer *tl_model_query(tl_model *model, const Tl__Query *query, double ago, tl_pool *pool, tl_error *error)
{
    asking ask = {model, ago, tl_query_filter_default(), NULL, pool, tl_pool_message(pool, &tl__answer__descriptor)};
    bool answered = read_filter(&ask, query, error) && answer_kind(&ask, query, error);
    tl_geometry_release(ask.geometry);
    return answered ? ask.answer : NULL;
}
