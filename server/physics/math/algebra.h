/* Vector and quaternion algebra, written once for scalars and for lanes. It has no include guard: the includer defines
 * REAL, VEC, QUAT and NAME(f), and beforehand NAME(sqrt), NAME(min), NAME(max), NAME(abs) and NAME(pick). */

TL_INLINE VEC NAME(add)(VEC a, VEC b)
{
    return (VEC){a.x + b.x, a.y + b.y, a.z + b.z};
}

TL_INLINE VEC NAME(sub)(VEC a, VEC b)
{
    return (VEC){a.x - b.x, a.y - b.y, a.z - b.z};
}

TL_INLINE VEC NAME(negate)(VEC a)
{
    return (VEC){-a.x, -a.y, -a.z};
}

TL_INLINE VEC NAME(scale)(VEC a, REAL factor)
{
    return (VEC){a.x * factor, a.y * factor, a.z * factor};
}

TL_INLINE VEC NAME(add_scaled)(VEC a, VEC b, REAL factor)
{
    return NAME(add)(a, NAME(scale)(b, factor));
}

/* Component by component. */
TL_INLINE VEC NAME(times)(VEC a, VEC b)
{
    return (VEC){a.x * b.x, a.y * b.y, a.z * b.z};
}

TL_INLINE VEC NAME(over)(VEC a, VEC b)
{
    return (VEC){a.x / b.x, a.y / b.y, a.z / b.z};
}

TL_INLINE VEC NAME(magnitudes)(VEC a)
{
    return (VEC){NAME(abs)(a.x), NAME(abs)(a.y), NAME(abs)(a.z)};
}

TL_INLINE VEC NAME(lower)(VEC a, VEC b)
{
    return (VEC){NAME(min)(a.x, b.x), NAME(min)(a.y, b.y), NAME(min)(a.z, b.z)};
}

TL_INLINE VEC NAME(upper)(VEC a, VEC b)
{
    return (VEC){NAME(max)(a.x, b.x), NAME(max)(a.y, b.y), NAME(max)(a.z, b.z)};
}

TL_INLINE VEC NAME(uniform)(REAL value)
{
    return (VEC){value, value, value};
}

TL_INLINE REAL NAME(clamp)(REAL value, REAL low, REAL high)
{
    return NAME(min)(NAME(max)(value, low), high);
}

TL_INLINE REAL NAME(dot)(VEC a, VEC b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TL_INLINE VEC NAME(cross)(VEC a, VEC b)
{
    return (VEC){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

TL_INLINE REAL NAME(length_squared)(VEC a)
{
    return NAME(dot)(a, a);
}

TL_INLINE REAL NAME(length)(VEC a)
{
    return NAME(sqrt)(NAME(dot)(a, a));
}

/* A unit vector at right angles to a unit vector. */
TL_INLINE VEC NAME(perpendicular)(VEC a)
{
    REAL zero = {0};
    __auto_type along_x = NAME(abs)(a.x) > 0.6F;
    VEC across = {NAME(pick)(along_x, a.y, zero), NAME(pick)(along_x, -a.x, a.z), NAME(pick)(along_x, zero, -a.y)};
    return NAME(scale)(across, 1.0F / NAME(length)(across));
}

TL_INLINE VEC NAME(imaginary)(QUAT q)
{
    return (VEC){q.x, q.y, q.z};
}

TL_INLINE QUAT NAME(quaternion)(VEC imaginary, REAL real)
{
    return (QUAT){imaginary.x, imaginary.y, imaginary.z, real};
}

TL_INLINE QUAT NAME(inverse)(QUAT q)
{
    return (QUAT){-q.x, -q.y, -q.z, q.w};
}

/* Turns by `b`, then by `a`. */
TL_INLINE QUAT NAME(compose)(QUAT a, QUAT b)
{
    VEC u = NAME(imaginary)(a);
    VEC v = NAME(imaginary)(b);
    VEC sum = NAME(add)(NAME(add_scaled)(NAME(scale)(v, a.w), u, b.w), NAME(cross)(u, v));
    return NAME(quaternion)(sum, a.w * b.w - NAME(dot)(u, v));
}

TL_INLINE QUAT NAME(normalize)(QUAT q)
{
    REAL norm = NAME(sqrt)(NAME(length_squared)(NAME(imaginary)(q)) + q.w * q.w);
    return (QUAT){q.x / norm, q.y / norm, q.z / norm, q.w / norm};
}

TL_INLINE VEC NAME(rotate)(QUAT q, VEC v)
{
    VEC across = NAME(cross)(NAME(imaginary)(q), v);
    VEC twice = NAME(add)(across, across);
    return NAME(add)(NAME(add_scaled)(v, twice, q.w), NAME(cross)(NAME(imaginary)(q), twice));
}

TL_INLINE VEC NAME(unrotate)(QUAT q, VEC v)
{
    return NAME(rotate)(NAME(inverse)(q), v);
}

/* The images of the x, y and z axes. */
typedef struct NAME(basis) {
    VEC x, y, z;
} NAME(basis);

TL_INLINE NAME(basis) NAME(basis_of)(QUAT q)
{
    VEC d = {q.x + q.x, q.y + q.y, q.z + q.z};
    return (NAME(basis)){
        {1.0F - (q.y * d.y + q.z * d.z), q.x * d.y + q.w * d.z, q.x * d.z - q.w * d.y},
        {q.x * d.y - q.w * d.z, 1.0F - (q.x * d.x + q.z * d.z), q.y * d.z + q.w * d.x},
        {q.x * d.z + q.w * d.y, q.y * d.z - q.w * d.x, 1.0F - (q.x * d.x + q.y * d.y)},
    };
}

TL_INLINE VEC NAME(from_basis)(NAME(basis) basis, VEC v)
{
    return NAME(add_scaled)(NAME(add_scaled)(NAME(scale)(basis.x, v.x), basis.y, v.y), basis.z, v.z);
}

TL_INLINE VEC NAME(into_basis)(NAME(basis) basis, VEC v)
{
    return (VEC){NAME(dot)(basis.x, v), NAME(dot)(basis.y, v), NAME(dot)(basis.z, v)};
}

/* The half extents, along the outer axes, of a box with the given half extents along the basis. */
TL_INLINE VEC NAME(extent)(NAME(basis) basis, VEC half)
{
    NAME(basis) spread = {NAME(magnitudes)(basis.x), NAME(magnitudes)(basis.y), NAME(magnitudes)(basis.z)};
    return NAME(from_basis)(spread, half);
}

typedef struct NAME(half_angle) {
    REAL sine, cosine;
} NAME(half_angle);

/* The angle that differs from the given one by whole turns, and lies within half a turn of `near`. */
TL_INLINE REAL NAME(angle_near)(REAL angle, REAL near)
{
    const float rounder = 0x1.8p23F;
    REAL turns = ((angle - near) * (0.5F / TL_PI) + rounder) - rounder;
    return angle - turns * (2 * TL_PI);
}

/* The sine and cosine of half the angle, once that is brought within half a turn of zero. They come from a Pade
 * approximant of tan(angle / 4), so their squares add up to 1 whatever its error, and no libm is involved. */
TL_INLINE NAME(half_angle) NAME(halve)(REAL angle)
{
    REAL zero = {0};
    REAL x = 0.25F * NAME(angle_near)(angle, zero);
    REAL xx = x * x;
    REAL rise = x * (945.0F - xx * (105.0F - xx));
    REAL run = 945.0F - xx * (420.0F - 15.0F * xx);
    REAL norm = rise * rise + run * run;
    return (NAME(half_angle)){2.0F * rise * run / norm, (run * run - rise * rise) / norm};
}

/* The inverse of halve, for any multiple of the sine and cosine. Halving the tangent twice makes its series short. */
TL_INLINE REAL NAME(angle_of)(REAL sine, REAL cosine)
{
    REAL quarter =
        NAME(pick)(cosine < 0, -sine, sine) / (NAME(sqrt)(sine * sine + cosine * cosine) + NAME(abs)(cosine) + 1e-20F);
    REAL x = quarter / (1.0F + NAME(sqrt)(1.0F + quarter * quarter));
    REAL xx = x * x;
    REAL tail = 1.0F / 9 - xx * (1.0F / 11 - xx * (1.0F / 13 - xx * (1.0F / 15)));
    return 8.0F * x * (1.0F - xx * (1.0F / 3 - xx * (1.0F / 5 - xx * (1.0F / 7 - xx * tail))));
}

/* The rotation about `turn` by its length. */
TL_INLINE QUAT NAME(rotation_by)(VEC turn)
{
    REAL angle = NAME(length)(turn) + 1e-20F;
    NAME(half_angle) half = NAME(halve)(angle);
    return NAME(quaternion)(NAME(scale)(turn, half.sine / angle), half.cosine);
}

#undef REAL
#undef VEC
#undef QUAT
#undef NAME
