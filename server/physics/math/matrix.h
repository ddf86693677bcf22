/* Small symmetric matrices, in doubles. */
#ifndef TL_MATH_MATRIX_H
#define TL_MATH_MATRIX_H

#include "math/vec.h"

typedef struct tl_tensor {
    double at[3][3];
} tl_tensor;

/* Adds weight * u u^T. */
void tl_tensor_add_outer(tl_tensor *tensor, tl_vec3 u, double weight);

/* Adds the tensor whose eigenvalues are `values` along the rotated axes. */
void tl_tensor_add_principal(tl_tensor *tensor, tl_quat axes, const double values[3]);

/* Finds eigenvalues, and the rotation that takes x, y and z to their axes. A diagonal tensor gives no rotation. */
tl_quat tl_tensor_principal_axes(tl_tensor tensor, double values[3]);

/* Replaces the lower triangle of a row-major n by n matrix with its Cholesky factor. False if it is not positive
 * definite. */
bool tl_cholesky_factor(double *matrix, size_t n);

/* Solves A x = b in place, given the factor of A. */
void tl_cholesky_solve(const double *factor, size_t n, double *vector);

#endif
