/* The scene's potentials. */
#include "check.h"
#include "internal.h"

#define MAX_GM 1e30

static bool plan_expression(const char *text, tl_parameters parameters, tl_potential_def *def, tl_error *error)
{
    static const char *const variables[] = {"x", "y", "z", "t"};
    tl_vocabulary known = {parameters, variables, sizeof variables / sizeof *variables};
    for (uint32_t i = 0; i < known.variable_count; i++)
        if (tl_is_parameter(parameters, variables[i]))
            return tl_fail_at(error, "expression",
                              "\"%s\" is both a parameter and a body's place; rename the parameter", variables[i]);
    def->expression = text;
    def->parameters = parameters;
    return tl_check_expression("expression", text, &known, error);
}

static bool plan_point_mass(const tl_model *start, const Tl__PointMass *point, tl_potential_def *def, uint32_t *carrier,
                            tl_error *error)
{
    if (point->body && point->n_position > 0)
        return tl_fail(error, "a point mass has a position or a body, not both");
    if (point->body) {
        const tl_model_body *body = tl_body_named(start, "body", point->body, error);
        if (!body)
            return false;
        *carrier = body->id;
    }
    def->gm = point->gm;
    return tl_check_given("gm", point->has_gm, error) && tl_check_range("gm", point->gm, -MAX_GM, MAX_GM, error) &&
           tl_check_place("position", TL_LIST(point, position), &def->position, error);
}

static bool plan(const tl_model *start, const Tl__Potential *potential, tl_potential_def *def, uint32_t *carrier,
                 tl_error *error)
{
    if (!tl_check_range("couples", potential->couples, TL__POTENTIAL__COUPLING__MASS, TL__POTENTIAL__COUPLING__CHARGE,
                        error))
        return false;
    def->on_charge = potential->couples == TL__POTENTIAL__COUPLING__CHARGE;
    switch (potential->kind_case) {
    case TL__POTENTIAL__KIND_POINT_MASS:
        return plan_point_mass(start, potential->point_mass, def, carrier, error) ||
               tl_fail_within(error, "point_mass");
    case TL__POTENTIAL__KIND_EXPRESSION:
        return plan_expression(potential->expression, start->assets->parameters, def, error);
    default:
        return tl_fail(error, "a potential needs one of point_mass and expression");
    }
}

static bool add(tl_model *model, const tl_model *start, size_t index, tl_error *error)
{
    tl_potential_def def = {0};
    uint32_t carrier_id = 0;
    if (!plan(start, model->scene->potentials[index], &def, &carrier_id, error))
        return false;
    model->carriers[index] = carrier_id;
    if (carrier_id) {
        const tl_model_body *carrier = tl_body_with_id(model, carrier_id);
        if (!carrier)
            return true; /* It ended with its body. */
        def.carrier = carrier->handle;
    }
    return tl_world_add_potential(model->world, &def) == TL_OK ||
           tl_fail(error, "it has more than %d terms with its derivatives, or is out of range", TL_MAX_TERMS);
}

bool tl_add_potentials(tl_model *model, const tl_model *start, tl_error *error)
{
    const Tl__Scene *scene = model->scene;
    if (scene->n_potentials > TL_MAX_POTENTIALS)
        return tl_fail_at(error, "potentials", "there are %zu; the most is %d", scene->n_potentials, TL_MAX_POTENTIALS);
    model->carriers = tl_pool_allocate(&model->pool, scene->n_potentials, sizeof *model->carriers);
    for (size_t i = 0; i < scene->n_potentials; i++)
        if (!add(model, start, i, error))
            return tl_fail_within(error, "potentials[%zu]", i);
    return true;
}
