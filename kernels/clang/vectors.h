// `float4`, `dim3` and their like, which NVIDIA's header defines, and the functions that make them.

#include <vector_types.h>

// These take the place of <vector_functions.h>, which only declares them.
#define __VECTOR_FUNCTIONS_H__
#define __MAKERS(name, T)                                                          \
    __BUILTIN __host__ name##1 make_##name##1(T x) { return {x}; }                 \
    __BUILTIN __host__ name##2 make_##name##2(T x, T y) { return {x, y}; }         \
    __BUILTIN __host__ name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    __BUILTIN __host__ name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__MAKERS(char, signed char) __MAKERS(uchar, unsigned char)
__MAKERS(short, short) __MAKERS(ushort, unsigned short)
__MAKERS(int, int) __MAKERS(uint, unsigned)
__MAKERS(long, long) __MAKERS(ulong, unsigned long)
__MAKERS(longlong, long long) __MAKERS(ulonglong, unsigned long long)
__MAKERS(float, float) __MAKERS(double, double)
#undef __MAKERS
