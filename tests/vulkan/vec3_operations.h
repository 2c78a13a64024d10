// Compiled as C and as GLSL. Each entry is a statement on the vectors a and b and the scalar s
// that leaves its result in r, which starts as a; then component k of that result in double
// precision, where a and b are arrays.
#include <rt/vec3.h>

// clang-format off
#define VEC3_OPERATIONS(X)                                                                         \
    X(r = vec3(s, a[0], b[2]),        k == 0 ? s : k == 1 ? a[0] : b[2])                           \
    X(r = splat(s),                   s)                                                           \
    X(r = vec3(a[1], a[2], a[0]),     a[(k + 1) % 3])                                              \
    X(r[1] = s,                       k == 1 ? s : a[k])                                           \
    X(r = +a,                         a[k])                                                        \
    X(r = -a,                         -a[k])                                                       \
    X(r = a + b,                      a[k] + b[k])                                                 \
    X(r = a - b,                      a[k] - b[k])                                                 \
    X(r = a * b,                      a[k] * b[k])                                                 \
    X(r = a / b,                      a[k] / b[k])                                                 \
    X(r = a + s,                      a[k] + s)                                                    \
    X(r = a - s,                      a[k] - s)                                                    \
    X(r = a * s,                      a[k] * s)                                                    \
    X(r = a / s,                      a[k] / s)                                                    \
    X(r = s + a,                      s + a[k])                                                    \
    X(r = s - a,                      s - a[k])                                                    \
    X(r = s * a,                      s * a[k])                                                    \
    X(r = s / a,                      s / a[k])                                                    \
    X(r += b,                         a[k] + b[k])                                                 \
    X(r -= b,                         a[k] - b[k])                                                 \
    X(r *= b,                         a[k] * b[k])                                                 \
    X(r /= b,                         a[k] / b[k])                                                 \
    X(r += s,                         a[k] + s)                                                    \
    X(r -= s,                         a[k] - s)                                                    \
    X(r *= s,                         a[k] * s)                                                    \
    X(r /= s,                         a[k] / s)                                                    \
    X(r = splat(length(a)),           sqrt(exact_dot(a, a)))                                       \
    X(r = splat(squared_length(a)),   exact_dot(a, a))                                             \
    X(r = unit_vector(a),             a[k] / sqrt(exact_dot(a, a)))                                \
    X(r = splat(dot(a, b)),           exact_dot(a, b))                                             \
    X(r = splat(dot(a / b, b)),       a[0] + a[1] + a[2])                                          \
    X(r = cross(a, b),                exact_cross(a, b, k))                                        \
    X(r = unfused_cross(a, b),        exact_cross(a, b, k))                                        \
    X(r = min(a, b),                  fmin(a[k], b[k]))                                            \
    X(r = max(a, b),                  fmax(a[k], b[k]))                                            \
    X(r = abs(a),                     fabs(a[k]))                                                  \
    X(r = splat(min_component(a)),    fmin(a[0], fmin(a[1], a[2])))                                \
    X(r = splat(max_component(a)),    fmax(a[0], fmax(a[1], a[2])))
// clang-format on

STRUCT(Operands) {
    packed_vec3 a;
    float s;
    packed_vec3 b;
    uint operation; // An index into the list.
};

KERNEL vec3 apply_operation(Operands operands) {
    vec3 a = unpack(operands.a);
    vec3 b = unpack(operands.b);
    float s = operands.s;
    vec3 r = a;
    uint index = 0u;
#define APPLY(statement, exact)                                                                    \
    if (operands.operation == index++)                                                             \
        (statement);
    VEC3_OPERATIONS(APPLY)
    return r;
}
