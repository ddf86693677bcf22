/* Drag by backward Euler, which is stable for any coefficient. In the body's frame, all drags together are one constant
 * 6 by 6 matrix D on the velocity and spin u. Over a time t they give the impulse -M (M + t D)^-1 t D u. */
#include "craft/parts.h"
#include "math/matrix.h"

enum { N = 6 };

typedef struct matrix {
    double at[N * N];
} matrix;

/* Adds a drag on the velocity along `direction` of the point at `arm`. */
static void add_drag(matrix *drag, tl_vec3 arm, tl_vec3 direction, double coefficient)
{
    tl_vec3 lever = tl_cross(arm, direction);
    const double row[N] = {direction.x, direction.y, direction.z, lever.x, lever.y, lever.z};
    for (int i = 0; i < N * N; i++)
        drag->at[i] += coefficient * (row[i / N] * row[i % N]);
}

static matrix drag_matrix(const tl_craft *craft, double span)
{
    matrix drag = {0};
    tl_array_each (thruster, &craft->thrusters)
        for (int axis = 0; axis < 3; axis++)
            add_drag(&drag, thruster->arm, tl_along(axis, 1), span * thruster->drag);
    tl_array_each (fin, &craft->fins) {
        add_drag(&drag, fin->arm, fin->axes.x, span * fin->drag.x);
        add_drag(&drag, fin->arm, fin->axes.y, span * fin->drag.y);
        add_drag(&drag, fin->arm, fin->axes.z, span * fin->drag.z);
    }
    return drag;
}

void tl_drag_coefficients(const tl_world *world, uint32_t body, double coefficients[36])
{
    const tl_craft *craft = world->bodies.items[body].craft;
    matrix drag = craft ? drag_matrix(craft, 1) : (matrix){0};
    for (int i = 0; i < N * N; i++)
        coefficients[i] = drag.at[i];
}

static matrix mass_matrix(const tl_body *body, const tl_body_dynamics *dynamics)
{
    tl_tensor inertia = {0};
    const double moments[] = {dynamics->moments.x, dynamics->moments.y, dynamics->moments.z};
    tl_tensor_add_principal(&inertia, dynamics->axes, moments);
    matrix mass = {0};
    for (int row = 0; row < 3; row++) {
        mass.at[row * N + row] = body->mass;
        for (int column = 0; column < 3; column++)
            mass.at[(3 + row) * N + 3 + column] = inertia.at[row][column];
    }
    return mass;
}

void tl_prepare_drag(const tl_world *world, uint32_t body, float span)
{
    const tl_body *carrier = &world->bodies.items[body];
    matrix drag = drag_matrix(carrier->craft, span);
    matrix mass = mass_matrix(carrier, &world->dynamics.items[body]);
    matrix factor;
    for (int i = 0; i < N * N; i++) /* A hair more on the diagonal keeps it definite where drag dwarfs mass. */
        factor.at[i] = (mass.at[i] + drag.at[i]) * (i / N == i % N ? 1 + 1e-12 : 1);
    tl_drag *prepared = &world->drags.items[world->dynamics.items[body].drag];
    *prepared = (tl_drag){.span = span};
    if (!tl_cholesky_factor(factor.at, N))
        return;

    for (int column = 0; column < N; column++) {
        double *response = &drag.at[column * N];
        tl_cholesky_solve(factor.at, N, response);
        for (int row = 0; row < N; row++) {
            double impulse = 0;
            for (int k = 0; k < N; k++)
                impulse += mass.at[row * N + k] * response[k];
            prepared->rows[row][column / 3][column % 3] = (float)impulse;
        }
    }
}
