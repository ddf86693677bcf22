#include "check.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "model/model.h"
#include "proto/text.h"

bool tl_check_name(const char *name, tl_error *error)
{
    if (strlen(name) > TL_MAX_NAME_BYTES)
        return tl_fail_at(error, "name", "a name is at most %d bytes long", TL_MAX_NAME_BYTES);
    if (!tl_text_is_printable(name))
        return tl_fail_at(error, "name", "\"%s\" holds a control character, or is not UTF-8", name);
    return true;
}

bool tl_check_given(const char *key, bool given, tl_error *error)
{
    return given || tl_fail_at(error, key, "this key is required");
}

bool tl_check_range(const char *key, double value, double least, double most, tl_error *error)
{
    if (!isfinite(value))
        return tl_fail_at(error, key, "%g is not a finite number", value);
    return (value >= least && value <= most) ||
           tl_fail_at(error, key, "%.15g is out of range; it must be from %g to %g", value, least, most);
}

bool tl_check_float(const char *key, double value, double least, double most, float *result, tl_error *error)
{
    if (!tl_check_range(key, value, least, most, error))
        return false;
    *result = (float)value;
    return true;
}

static bool check_list(const char *key, const double *values, size_t count, size_t wanted, double least, double most,
                       tl_error *error)
{
    if (count != wanted)
        return tl_fail_at(error, key, "expected %zu numbers, %s, not %zu", wanted,
                          wanted == 3 ? "[x, y, z]" : "the quaternion [x, y, z, w]", count);
    for (size_t i = 0; i < count; i++) {
        if (!tl_check_range("", values[i], least, most, error))
            return tl_fail_within(error, "%s[%zu]", key, i);
    }
    return true;
}

bool tl_check_point(const char *key, const double *values, size_t count, double least, double most, tl_point *point,
                    tl_error *error)
{
    if (count == 0)
        return true;
    if (!check_list(key, values, count, 3, least, most, error))
        return false;
    *point = (tl_point){values[0], values[1], values[2]};
    return true;
}

bool tl_check_vector(const char *key, const double *values, size_t count, double least, double most, tl_vec3 *vector,
                     tl_error *error)
{
    tl_point point = {vector->x, vector->y, vector->z};
    if (!tl_check_point(key, values, count, least, most, &point, error))
        return false;
    *vector = (tl_vec3){(float)point.x, (float)point.y, (float)point.z};
    return true;
}

/* Not hypot, whose last bit differs between C libraries. */
double tl_length(double x, double y, double z)
{
    return sqrt(x * x + y * y + z * z);
}

bool tl_check_length(const char *key, const double *values, size_t count, double most, tl_vec3 *vector, tl_error *error)
{
    if (!tl_check_vector(key, values, count, -most, most, vector, error))
        return false;
    double length = count ? tl_length(values[0], values[1], values[2]) : 0;
    return length <= most || tl_fail_at(error, key, "its size is %g; the most is %g", length, most);
}

bool tl_check_place(const char *key, const double *values, size_t count, tl_point *point, tl_error *error)
{
    return tl_check_point(key, values, count, -TL_MAX_BOUND, TL_MAX_BOUND, point, error);
}

bool tl_check_offset(const char *key, const double *values, size_t count, tl_vec3 *offset, tl_error *error)
{
    return tl_check_length(key, values, count, TL_MAX_LENGTH, offset, error);
}

/* Divides by the largest component first, so that no square overflows or vanishes. False if all are zero. */
static bool normalize(const double *values, size_t count, float *unit)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i]));
    if (largest == 0)
        return false;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] / largest) * (values[i] / largest);
    for (size_t i = 0; i < count; i++)
        unit[i] = (float)(values[i] / largest / sqrt(squares));
    return true;
}

bool tl_check_direction(const char *key, const double *values, size_t count, tl_vec3 *direction, tl_error *error)
{
    float unit[3];
    if (!tl_check_given(key, count > 0, error) || !check_list(key, values, count, 3, -DBL_MAX, DBL_MAX, error))
        return false;
    if (!normalize(values, 3, unit))
        return tl_fail_at(error, key, "a direction cannot be all zeros");
    *direction = (tl_vec3){unit[0], unit[1], unit[2]};
    return true;
}

bool tl_check_rotation(const char *key, const double *values, size_t count, tl_quat *rotation, tl_error *error)
{
    float unit[4];
    if (count == 0)
        return true;
    if (!check_list(key, values, count, 4, -DBL_MAX, DBL_MAX, error))
        return false;
    if (!normalize(values, 4, unit))
        return tl_fail_at(error, key, "a quaternion cannot be all zeros; no rotation is [0, 0, 0, 1]");
    *rotation = (tl_quat){unit[0], unit[1], unit[2], unit[3]};
    return true;
}
