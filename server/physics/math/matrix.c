#include "math/matrix.h"

enum { JACOBI_SWEEPS = 8 };

void tl_tensor_add_outer(tl_tensor *tensor, tl_vec3 u, double weight)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            tensor->at[row][column] += weight * ((double)tl_component(u, row) * tl_component(u, column));
}

void tl_tensor_add_principal(tl_tensor *tensor, tl_quat axes, const double values[3])
{
    tl_basis basis = tl_basis_of(axes);
    tl_tensor_add_outer(tensor, basis.x, values[0]);
    tl_tensor_add_outer(tensor, basis.y, values[1]);
    tl_tensor_add_outer(tensor, basis.z, values[2]);
}

static void turn_pair(double *first, double *second, double cosine, double sine)
{
    double turned = cosine * *first + sine * *second;
    *second = cosine * *second - sine * *first;
    *first = turned;
}

/* One Jacobi rotation about `axis`, which clears the entry that couples the other two. */
static tl_quat decouple(tl_tensor *tensor, int axis)
{
    int p = (axis + 1) % 3;
    int q = (axis + 2) % 3;
    double coupling = tensor->at[p][q];
    if (fabs(coupling) <= 1e-9 * (fabs(tensor->at[p][p]) + fabs(tensor->at[q][q])))
        return TL_NO_ROTATION;

    double cotangent = (tensor->at[p][p] - tensor->at[q][q]) / (2 * coupling);
    double tangent = (cotangent < 0 ? -1 : 1) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1);
    double sine = tangent * cosine;
    for (int i = 0; i < 3; i++)
        turn_pair(&tensor->at[i][p], &tensor->at[i][q], cosine, sine);
    for (int i = 0; i < 3; i++)
        turn_pair(&tensor->at[p][i], &tensor->at[q][i], cosine, sine);

    double half_cosine = sqrt((1 + cosine) / 2);
    return tl_quaternion(tl_along(axis, (float)(sine / (2 * half_cosine))), (float)half_cosine);
}

tl_quat tl_tensor_principal_axes(tl_tensor tensor, double values[3])
{
    tl_quat axes = TL_NO_ROTATION;
    for (int i = 0; i < 3 * JACOBI_SWEEPS; i++)
        axes = tl_compose(axes, decouple(&tensor, i % 3));
    for (int axis = 0; axis < 3; axis++)
        values[axis] = tensor.at[axis][axis];
    return tl_normalize(axes);
}

bool tl_cholesky_factor(double *matrix, size_t n)
{
    for (size_t row = 0; row < n; row++) {
        for (size_t column = 0; column <= row; column++) {
            double rest = matrix[row * n + column];
            for (size_t k = 0; k < column; k++)
                rest -= matrix[row * n + k] * matrix[column * n + k];
            if (column == row && !(rest > 0))
                return false;
            matrix[row * n + column] = column == row ? sqrt(rest) : rest / matrix[column * n + column];
        }
    }
    return true;
}

void tl_cholesky_solve(const double *factor, size_t n, double *vector)
{
    for (size_t row = 0; row < n; row++) {
        for (size_t k = 0; k < row; k++)
            vector[row] -= factor[row * n + k] * vector[k];
        vector[row] /= factor[row * n + row];
    }
    for (size_t row = n; row-- > 0;) {
        for (size_t k = row + 1; k < n; k++)
            vector[row] -= factor[k * n + row] * vector[k];
        vector[row] /= factor[row * n + row];
    }
}
