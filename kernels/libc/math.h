#pragma once

#include <cuda/std/__type_traits/enable_if.h>
#include <cuda/std/__type_traits/is_arithmetic.h>
#include <infinity.h>
#include <stdlib.h>

#define HUGE_VALF INFINITY
#define HUGE_VAL double(INFINITY)

#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401

// NVRTC has each function for `float` and for `double`, so `sqrt(2)` and `pow(2, n)` would be
// ambiguous. C++ takes such arguments as doubles.
#define __IS_NUMBER(T) ::cuda::std::is_arithmetic_v<T>
#define __IF(condition) ::cuda::std::enable_if_t<condition, int> = 0
#define __IN_STD(name) namespace std { using ::name, ::name##f; }
#define __UNARY(name)                                     \
    template <class T, __IF(__IS_NUMBER(T))>              \
    __device__ auto name(T x) { return name(double(x)); } \
    __IN_STD(name)
#define __BINARY(name)                                                    \
    template <class T, class U, __IF(__IS_NUMBER(T) && __IS_NUMBER(U))>   \
    __device__ auto name(T x, U y) { return name(double(x), double(y)); } \
    __IN_STD(name)

__UNARY(acos) __UNARY(acosh) __UNARY(asin) __UNARY(asinh) __UNARY(atan) __UNARY(atanh) __UNARY(cbrt)
__UNARY(ceil) __UNARY(cos) __UNARY(cosh) __UNARY(erf) __UNARY(erfc) __UNARY(exp) __UNARY(exp2)
__UNARY(expm1) __UNARY(fabs) __UNARY(floor) __UNARY(ilogb) __UNARY(lgamma) __UNARY(llrint)
__UNARY(llround) __UNARY(log) __UNARY(log10) __UNARY(log1p) __UNARY(log2) __UNARY(logb)
__UNARY(lrint) __UNARY(lround) __UNARY(nearbyint) __UNARY(rint) __UNARY(round) __UNARY(sin)
__UNARY(sinh) __UNARY(sqrt) __UNARY(tan) __UNARY(tanh) __UNARY(tgamma) __UNARY(trunc)

__BINARY(atan2) __BINARY(copysign) __BINARY(fdim) __BINARY(fmax) __BINARY(fmin) __BINARY(fmod)
__BINARY(hypot) __BINARY(nextafter) __BINARY(pow) __BINARY(remainder)

__IN_STD(fma) __IN_STD(frexp) __IN_STD(ldexp) __IN_STD(modf) __IN_STD(nan) __IN_STD(remquo)
__IN_STD(scalbln) __IN_STD(scalbn)

#undef __UNARY
#undef __BINARY
#undef __IN_STD
#undef __IF
#undef __IS_NUMBER

namespace std {
using ::isfinite, ::isinf, ::isnan, ::signbit;
}
