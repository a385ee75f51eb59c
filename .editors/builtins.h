// What NVRTC has built in, declared for clangd. No compiler of ours reads this file.
#pragma once

#define CUDA_VERSION 12040
#define __CUDACC__
#define __CUDACC_RTC__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDACC_VER_BUILD__ 127
// An editor should know the newest features, whichever GPU a file is for.
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 900

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...)
#define __grid_constant__
#if __clang_major__ < 15
#define __noinline__ __attribute__((noinline))
#endif
#define NULL __null
#define assert(condition) ((void)(condition))

using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;
using clock_t = long;
using va_list = __builtin_va_list;
#define va_start __builtin_va_start
#define va_arg __builtin_va_arg
#define va_end __builtin_va_end

// Clang has the mathematical functions, and most of those whose names begin with two underscores.
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

/// Waits until every thread of the block has come here.
extern "C" __device__ void __syncthreads();

#pragma clang force_cuda_host_device begin

// These take the place of NVIDIA's <vector_types.h> and <vector_functions.h>.
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__
#define VECTORS(name, T)                                                          \
    struct name##1 { T x; };                                                      \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
    struct name##3 { T x, y, z; };                                                \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
    name##1 make_##name##1(T x);                                                  \
    name##2 make_##name##2(T x, T y);                                             \
    name##3 make_##name##3(T x, T y, T z);                                        \
    name##4 make_##name##4(T x, T y, T z, T w);
VECTORS(char, signed char) VECTORS(uchar, unsigned char)
VECTORS(short, short) VECTORS(ushort, unsigned short)
VECTORS(int, int) VECTORS(uint, unsigned)
VECTORS(long, long) VECTORS(ulong, unsigned long)
VECTORS(longlong, long long) VECTORS(ulonglong, unsigned long long)
VECTORS(float, float) VECTORS(double, double)
#undef VECTORS

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

/// This thread's place in its block.
extern const __device__ uint3 threadIdx;
/// This block's place in the grid.
extern const __device__ uint3 blockIdx;
/// How many threads a block has along each axis.
extern const __device__ dim3 blockDim;
/// How many blocks the grid has along each axis.
extern const __device__ dim3 gridDim;
/// How many threads a warp has.
extern const __device__ int warpSize;

namespace std {
template <class T> class initializer_list {
    const T* first;
    size_t count;

public:
    constexpr const T* begin() const { return first; }
    constexpr const T* end() const { return first + count; }
    constexpr size_t size() const { return count; }
};
}

extern "C" int printf(const char* format, ...);
extern "C" void* malloc(size_t bytes);
extern "C" void free(void* memory);
void* operator new(size_t, void* place) noexcept;

// C++ overloads these for floats and for mixed integers.
template <class A, class B> auto min(A a, B b) -> decltype(a + b);
template <class A, class B> auto max(A a, B b) -> decltype(a + b);
float abs(float), sqrt(float), rsqrt(float), exp(float), log(float), fabs(float), floor(float),
    ceil(float), sin(float), cos(float), tan(float), tanh(float), pow(float, float),
    fmin(float, float), fmax(float, float), fma(float, float, float);
double abs(double);
long abs(long);
long long abs(long long);
bool isnan(double), isinf(double), isfinite(double), signbit(double);
void sincos(float x, float* sine, float* cosine);
double nan(const char* payload);
float nanf(const char* payload);

using cudaTextureObject_t = unsigned long long;
template <class T> T tex1Dfetch(cudaTextureObject_t texture, int x);
template <class T> T tex1D(cudaTextureObject_t texture, float x);
template <class T> T tex2D(cudaTextureObject_t texture, float x, float y);
template <class T> T tex3D(cudaTextureObject_t texture, float x, float y, float z);

// `decltype` keeps an operand out of the deduction of `T`, so that it is converted.
#define ATOMIC(name, ...)                                       \
    template <class T> T name(T* address, __VA_ARGS__);         \
    template <class T> T name##_block(T* address, __VA_ARGS__); \
    template <class T> T name##_system(T* address, __VA_ARGS__);
#define VALUE decltype(T()) value
ATOMIC(atomicAdd, VALUE) ATOMIC(atomicSub, VALUE) ATOMIC(atomicMin, VALUE) ATOMIC(atomicMax, VALUE)
ATOMIC(atomicAnd, VALUE) ATOMIC(atomicOr, VALUE) ATOMIC(atomicXor, VALUE) ATOMIC(atomicExch, VALUE)
ATOMIC(atomicInc, unsigned limit) ATOMIC(atomicDec, unsigned limit)
ATOMIC(atomicCAS, decltype(T()) expected, VALUE)
#undef VALUE
#undef ATOMIC

void __syncwarp(unsigned mask = 0xffffffff);
unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int predicate);
int __all_sync(unsigned mask, int predicate);
int __any_sync(unsigned mask, int predicate);
int __uni_sync(unsigned mask, int predicate);
template <class T> T __shfl_sync(unsigned mask, T value, int lane, int width = 32);
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32);
template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32);
template <class T> T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = 32);
template <class T> unsigned __match_any_sync(unsigned mask, T value);
template <class T> unsigned __match_all_sync(unsigned mask, T value, int* all_match);
template <class T> T __reduce_add_sync(unsigned mask, T value);
template <class T> T __reduce_min_sync(unsigned mask, T value);
template <class T> T __reduce_max_sync(unsigned mask, T value);
unsigned __reduce_and_sync(unsigned mask, unsigned value);
unsigned __reduce_or_sync(unsigned mask, unsigned value);
unsigned __reduce_xor_sync(unsigned mask, unsigned value);

template <class T> T __ldg(const T* address);
template <class T> T __ldca(const T* address);
template <class T> T __ldcg(const T* address);
template <class T> T __ldcs(const T* address);
template <class T> T __ldcv(const T* address);
template <class T> T __ldlu(const T* address);
template <class T> void __stcg(T* address, decltype(T()) value);
template <class T> void __stcs(T* address, decltype(T()) value);
template <class T> void __stwb(T* address, decltype(T()) value);
template <class T> void __stwt(T* address, decltype(T()) value);

void __nanosleep(unsigned nanoseconds);
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
template <class T> T __dp4a(T a, T b, T sum);
unsigned __isGlobal(const void*), __isShared(const void*), __isLocal(const void*);
size_t __cvta_generic_to_shared(const void*), __cvta_generic_to_global(const void*);
void *__cvta_shared_to_generic(size_t), *__cvta_global_to_generic(size_t);

// Clusters of blocks.
dim3 __clusterDim(), __clusterIdx(), __clusterRelativeBlockIdx(), __clusterGridDimInClusters();
unsigned __clusterRelativeBlockRank(), __clusterSizeInBlocks(), __isClusterShared(const void*);
unsigned __cluster_query_shared_rank(const void*);
void* __cluster_map_shared_rank(const void*, unsigned rank);
void __cluster_barrier_arrive(), __cluster_barrier_wait();

#pragma clang force_cuda_host_device end

// NVIDIA's headers would otherwise look for the host's C library.
#undef __clang__
#undef __GNUC__
#undef __linux__
