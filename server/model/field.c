/* Gravity and the potentials as they are now, for a client that works out a flight. */
#include "check.h"
#include "internal.h"
#include "write.h"

static tl_point center_of(const tl_model *model, const tl_model_body *body)
{
    tl_body_state state;
    tl_body_mass mass;
    (void)tl_body_get_state(model->world, body->handle, &state);
    (void)tl_body_get_mass(model->world, body->handle, &mass);
    tl_quat q = state.rotation;
    tl_vec3 c = mass.center;
    tl_point t = {2.0 * (q.y * c.z - q.z * c.y), 2.0 * (q.z * c.x - q.x * c.z), 2.0 * (q.x * c.y - q.y * c.x)};
    return (tl_point){state.position.x + c.x + q.w * t.x + q.y * t.z - q.z * t.y,
                      state.position.y + c.y + q.w * t.y + q.z * t.x - q.x * t.z,
                      state.position.z + c.z + q.w * t.z + q.x * t.y - q.y * t.x};
}

static Tl__Flier *report_flier(const tl_model *model, const tl_model_body *body, tl_pool *pool)
{
    tl_body_mass mass;
    (void)tl_body_get_mass(model->world, body->handle, &mass);
    tl_point center = center_of(model, body);
    Tl__Flier *flier = tl_pool_message(pool, &tl__flier__descriptor);
    TL_GIVE(*flier, id, body->id);
    flier->name = tl_pool_keep(pool, body->description->name);
    TL_GIVE_VECTOR(pool, flier, center, center);
    TL_GIVE(*flier, charge_per_mass, mass.mass > 0 ? body->description->charge / mass.mass : 0);
    return flier;
}

static Tl__Potential *report_potential(const tl_model *model, const Tl__Potential *given, const tl_model_body *carrier,
                                       tl_pool *pool)
{
    Tl__Potential *potential = tl_pool_message(pool, &tl__potential__descriptor);
    TL_GIVE(*potential, couples, given->couples);
    potential->kind_case = given->kind_case;
    if (given->kind_case == TL__POTENTIAL__KIND_EXPRESSION) {
        potential->expression = tl_pool_keep(pool, given->expression);
        return potential;
    }
    tl_point place = {0};
    if (carrier)
        place = center_of(model, carrier);
    else if (given->point_mass->n_position > 0)
        memcpy(&place, given->point_mass->position, sizeof place);
    potential->point_mass = tl_pool_message(pool, &tl__point_mass__descriptor);
    TL_GIVE(*potential->point_mass, gm, given->point_mass->gm);
    TL_GIVE_VECTOR(pool, potential->point_mass, position, place);
    return potential;
}

static void report_potentials(const tl_model *model, const tl_model_body *flier, tl_pool *pool, Tl__Field *field)
{
    const Tl__Scene *scene = model->scene;
    field->potentials = tl_pool_allocate(pool, scene->n_potentials, sizeof(Tl__Potential *));
    for (size_t i = 0; i < scene->n_potentials; i++) {
        const tl_model_body *carrier = tl_body_with_id(model, model->carriers[i]);
        if (!model->carriers[i] || (tl_is_in_sight(model, carrier) && carrier != flier))
            field->potentials[field->n_potentials++] = report_potential(model, scene->potentials[i], carrier, pool);
    }
}

static void report_parameters(tl_parameters parameters, tl_pool *pool, Tl__Field *field)
{
    field->n_parameters = parameters.count;
    field->parameters = tl_pool_allocate(pool, parameters.count, sizeof(Tl__Parameter *));
    for (uint32_t i = 0; i < parameters.count; i++) {
        field->parameters[i] = tl_pool_message(pool, &tl__parameter__descriptor);
        field->parameters[i]->name = tl_pool_keep(pool, parameters.items[i].name);
        TL_GIVE(*field->parameters[i], value, parameters.items[i].value);
    }
}

Tl__Field *tl_report_field(const tl_model *model, const Tl__AskField *query, tl_pool *pool, tl_error *error)
{
    const tl_model_body *flier = query->body ? tl_body_named(model, "body", query->body, error) : NULL;
    if (query->body && !flier)
        return NULL;
    Tl__Field *field = tl_pool_message(pool, &tl__field__descriptor);
    TL_GIVE(*field, rate, model->settings.rate);
    TL_GIVE_VECTOR(pool, field, gravity, model->settings.gravity);
    report_parameters(model->assets->parameters, pool, field);
    report_potentials(model, flier, pool, field);
    field->body = flier ? report_flier(model, flier, pool) : NULL;
    return field;
}
