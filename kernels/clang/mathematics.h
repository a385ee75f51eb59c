// Arithmetic. Nearly all of it calls libdevice, the library from which NVRTC takes it too.

// Defines `name` as libdevice's `__nv_theirs`, with a result of type R and parameters A, B and C.
#define __CALL1(R, name, theirs, A)           \
    extern "C" __device__ R __nv_##theirs(A); \
    __BUILTIN R name(A a) { return __nv_##theirs(a); }
#define __CALL2(R, name, theirs, A, B)           \
    extern "C" __device__ R __nv_##theirs(A, B); \
    __BUILTIN R name(A a, B b) { return __nv_##theirs(a, b); }
#define __CALL3(R, name, theirs, A, B, C)           \
    extern "C" __device__ R __nv_##theirs(A, B, C); \
    __BUILTIN R name(A a, B b, C c) { return __nv_##theirs(a, b, c); }

// A function of <math.h> comes as `sin(double)`, `sin(float)` and `sinf(float)`. Its `shape` is one
// of the macros that follow, which give the types for a precision T.
#define __REAL_AS(shape, name, for_floats) \
    shape(name, name, double) shape(name, for_floats, float) shape(name##f, for_floats, float)
#define __REAL(shape, name) __REAL_AS(shape, name, name##f)
#define __ONE(name, theirs, T) __CALL1(T, name, theirs, T)
#define __TWO(name, theirs, T) __CALL2(T, name, theirs, T, T)
#define __THREE(name, theirs, T) __CALL3(T, name, theirs, T, T, T)
#define __TO_INT(name, theirs, T) __CALL1(int, name, theirs, T)
#define __TO_LONG(name, theirs, T) __CALL1(long long, name, theirs, T)
#define __SCALE(name, theirs, T) __CALL2(T, name, theirs, T, int)
#define __FREXP(name, theirs, T) __CALL2(T, name, theirs, T, int*)
#define __MODF(name, theirs, T) __CALL2(T, name, theirs, T, T*)
#define __REMQUO(name, theirs, T) __CALL3(T, name, theirs, T, T, int*)
#define __SINCOS(name, theirs, T) __CALL3(void, name, theirs, T, T*, T*)

__REAL(__ONE, acos) __REAL(__ONE, acosh) __REAL(__ONE, asin) __REAL(__ONE, asinh)
__REAL(__ONE, atan) __REAL(__ONE, atanh) __REAL(__ONE, cbrt) __REAL(__ONE, ceil) __REAL(__ONE, cosh)
__REAL(__ONE, cospi) __REAL(__ONE, erf) __REAL(__ONE, erfc) __REAL(__ONE, erfcinv)
__REAL(__ONE, erfcx) __REAL(__ONE, erfinv) __REAL(__ONE, exp2) __REAL(__ONE, expm1)
__REAL(__ONE, fabs) __REAL(__ONE, floor) __REAL(__ONE, lgamma) __REAL(__ONE, log1p)
__REAL(__ONE, logb) __REAL(__ONE, nearbyint) __REAL(__ONE, normcdf) __REAL(__ONE, normcdfinv)
__REAL(__ONE, rcbrt) __REAL(__ONE, rint) __REAL(__ONE, round) __REAL(__ONE, rsqrt)
__REAL(__ONE, sinh) __REAL(__ONE, sinpi) __REAL(__ONE, sqrt) __REAL(__ONE, tanh)
__REAL(__ONE, tgamma) __REAL(__ONE, trunc)
__REAL(__TWO, atan2) __REAL(__TWO, copysign) __REAL(__TWO, fdim) __REAL(__TWO, fmax)
__REAL(__TWO, fmin) __REAL(__TWO, fmod) __REAL(__TWO, hypot) __REAL(__TWO, nextafter)
__REAL(__TWO, remainder) __REAL(__TWO, rhypot)
__REAL(__THREE, fma) __REAL(__THREE, norm3d) __REAL(__THREE, rnorm3d) __REAL(__TO_INT, ilogb)
__REAL(__TO_LONG, llrint) __REAL(__TO_LONG, llround) __REAL(__SCALE, ldexp) __REAL(__SCALE, scalbn)
__REAL(__FREXP, frexp) __REAL(__MODF, modf) __REAL(__REMQUO, remquo) __REAL(__SINCOS, sincospi)

// These also have a fast version for floats, such as `__sinf`, which --use_fast_math puts in their place.
#ifdef __USE_FAST_MATH__
#define __FAST(shape, name) __REAL_AS(shape, name, fast_##name##f) shape(__##name##f, fast_##name##f, float)
#else
#define __FAST(shape, name) __REAL(shape, name) shape(__##name##f, fast_##name##f, float)
#endif
__FAST(__ONE, cos) __FAST(__ONE, exp) __FAST(__ONE, exp10) __FAST(__ONE, log) __FAST(__ONE, log10)
__FAST(__ONE, log2) __FAST(__ONE, sin) __FAST(__ONE, tan) __FAST(__TWO, pow)
__FAST(__SINCOS, sincos)

__TWO(__fdividef, fast_fdividef, float) __ONE(__saturatef, saturatef, float)
__ONE(__frsqrt_rn, frsqrt_rn, float) __THREE(__fmaf_ieee_rn, fmaf_ieee_rn, float)
__BUILTIN float fdividef(float a, float b) { return a / b; }
__CALL2(float, pow, powif, float, int) __CALL2(double, pow, powi, double, int)
__CALL1(float, nanf, nanf, const char*) __CALL1(double, nan, nan, const char*)

// A `long` has 64 bits.
#define __LRINT(name, theirs, T) __BUILTIN long name(T x) { return l##name(x); }
#define __SCALBLN(name, theirs, T) \
    __BUILTIN T name(T x, long n) { return scalbn(x, n < -9999 ? -9999 : n > 9999 ? 9999 : int(n)); }
__REAL(__LRINT, lrint) __REAL(__LRINT, lround) __REAL(__SCALBLN, scalbln)

#define __TEST(name)                                               \
    __BUILTIN bool name(float x) { return __builtin_##name(x); }   \
    __BUILTIN bool name(double x) { return __builtin_##name(x); }
__TEST(isfinite) __TEST(isinf) __TEST(isnan) __TEST(signbit)

// Operations and conversions with a rounding of their own, such as `__fadd_rz` and `__float2int_rd`.
#define __CONVERT(name, From, To) __CALL1(To, __##name, name, From)
#define __OPERATE(shape, name, T) shape(__##name, name, T)
#define __ROUNDED(r) \
    __OPERATE(__TWO, fadd_##r, float) __OPERATE(__TWO, fsub_##r, float) \
    __OPERATE(__TWO, fmul_##r, float) __OPERATE(__TWO, fdiv_##r, float) \
    __OPERATE(__ONE, frcp_##r, float) __OPERATE(__ONE, fsqrt_##r, float) \
    __OPERATE(__TWO, dadd_##r, double) __OPERATE(__TWO, dsub_##r, double) \
    __OPERATE(__TWO, dmul_##r, double) __OPERATE(__TWO, ddiv_##r, double) \
    __OPERATE(__ONE, drcp_##r, double) __OPERATE(__ONE, dsqrt_##r, double) \
    __OPERATE(__THREE, fmaf_##r, float) __OPERATE(__THREE, fma_##r, double) \
    __CONVERT(float2int_##r, float, int) __CONVERT(float2uint_##r, float, unsigned) \
    __CONVERT(float2ll_##r, float, long long) __CONVERT(float2ull_##r, float, unsigned long long) \
    __CONVERT(int2float_##r, int, float) __CONVERT(uint2float_##r, unsigned, float) \
    __CONVERT(ll2float_##r, long long, float) __CONVERT(ull2float_##r, unsigned long long, float) \
    __CONVERT(double2int_##r, double, int) __CONVERT(double2uint_##r, double, unsigned) \
    __CONVERT(double2ll_##r, double, long long) \
    __CONVERT(double2ull_##r, double, unsigned long long) \
    __CONVERT(ll2double_##r, long long, double) \
    __CONVERT(ull2double_##r, unsigned long long, double) \
    __CONVERT(double2float_##r, double, float)
__ROUNDED(rn) __ROUNDED(rz) __ROUNDED(ru) __ROUNDED(rd)
__CONVERT(int2double_rn, int, double) __CONVERT(uint2double_rn, unsigned, double)

// The bits of a number.
__CONVERT(float_as_int, float, int) __CONVERT(int_as_float, int, float)
__CONVERT(float_as_uint, float, unsigned) __CONVERT(uint_as_float, unsigned, float)
__CONVERT(double_as_longlong, double, long long) __CONVERT(longlong_as_double, long long, double)
__CONVERT(double2hiint, double, int) __CONVERT(double2loint, double, int)
__CALL2(double, __hiloint2double, hiloint2double, int, int)

// Integers.
__TO_INT(__clz, clz, int) __TO_INT(__clzll, clzll, long long)
__TO_INT(__ffs, ffs, int) __TO_INT(__ffsll, ffsll, long long)
__TO_INT(__popc, popc, unsigned) __TO_INT(__popcll, popcll, unsigned long long)
__OPERATE(__ONE, brev, unsigned) __OPERATE(__ONE, brevll, unsigned long long)
__OPERATE(__TWO, mulhi, int) __OPERATE(__TWO, umulhi, unsigned)
__OPERATE(__TWO, mul64hi, long long) __OPERATE(__TWO, umul64hi, unsigned long long)
__OPERATE(__TWO, mul24, int) __OPERATE(__TWO, umul24, unsigned)
__OPERATE(__TWO, hadd, int) __OPERATE(__TWO, uhadd, unsigned)
__OPERATE(__TWO, rhadd, int) __OPERATE(__TWO, urhadd, unsigned)
__OPERATE(__THREE, byte_perm, unsigned) __OPERATE(__THREE, usad, unsigned)
__CALL3(unsigned, __sad, sad, int, int, unsigned)

__ONE(abs, abs, int) __ONE(abs, llabs, long long) __ONE(llabs, llabs, long long)
__ONE(abs, fabsf, float) __ONE(abs, fabs, double)
__BUILTIN long abs(long a) { return llabs(a); }
__BUILTIN long labs(long a) { return llabs(a); }

// NVRTC has `min` and `max` for these pairs of types, and finds other pairs ambiguous.
#define __EXTREMES(A, B)                                            \
    __BUILTIN auto min(A a, B b) { return a < b ? a : b; }          \
    __BUILTIN auto max(A a, B b) { return a > b ? a : b; }
#define __EITHER_SIGN(T) \
    __EXTREMES(T, T) __EXTREMES(unsigned T, unsigned T) __EXTREMES(T, unsigned T) __EXTREMES(unsigned T, T)
__EITHER_SIGN(int) __EITHER_SIGN(long) __EITHER_SIGN(long long)
__TWO(min, fminf, float) __TWO(min, fmin, double) __TWO(max, fmaxf, float) __TWO(max, fmax, double)
__BUILTIN double min(float a, double b) { return fmin(double(a), b); }
__BUILTIN double min(double a, float b) { return fmin(a, double(b)); }
__BUILTIN double max(float a, double b) { return fmax(double(a), b); }
__BUILTIN double max(double a, float b) { return fmax(a, double(b)); }
__TWO(umin, umin, unsigned) __TWO(llmin, llmin, long long) __TWO(ullmin, ullmin, unsigned long long)
__TWO(umax, umax, unsigned) __TWO(llmax, llmax, long long) __TWO(ullmax, ullmax, unsigned long long)
