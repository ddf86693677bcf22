/* The checks that scenes and commands share. Each fails with `key` as the path. Those that produce a value leave it
 * alone when the key is absent, so that it keeps its default. */
#ifndef TL_MODEL_CHECK_H
#define TL_MODEL_CHECK_H

#include <thrustline/physics.h>

#include "proto/error.h"

/* A repeated field, as the two arguments that the functions below take for it. */
#define TL_LIST(message, field) (message)->field, (message)->n_##field

bool tl_check_given(const char *key, bool given, tl_error *error);
bool tl_check_range(const char *key, double value, double least, double most, tl_error *error);
bool tl_check_float(const char *key, double value, double least, double most, float *result, tl_error *error);

/* Each component lies from `least` to `most`. */
bool tl_check_point(const char *key, const double *values, size_t count, double least, double most, tl_point *point,
                    tl_error *error);
bool tl_check_vector(const char *key, const double *values, size_t count, double least, double most, tl_vec3 *vector,
                     tl_error *error);

/* The vector's length is at most `most`. */
bool tl_check_length(const char *key, const double *values, size_t count, double most, tl_vec3 *vector,
                     tl_error *error);

/* A point in the world, and one in a body's frame. */
bool tl_check_place(const char *key, const double *values, size_t count, tl_point *point, tl_error *error);
bool tl_check_offset(const char *key, const double *values, size_t count, tl_vec3 *offset, tl_error *error);

/* These two normalize. */
bool tl_check_direction(const char *key, const double *values, size_t count, tl_vec3 *direction, tl_error *error);
bool tl_check_rotation(const char *key, const double *values, size_t count, tl_quat *rotation, tl_error *error);

double tl_length(double x, double y, double z);

#endif
