// CUDA's keywords, and the little of C and C++ that needs no `#include` under NVRTC.

// NVIDIA's header spells `__global__` and the rest as attributes that clang knows too.
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
// For clang this is a keyword.
#undef __noinline__
// Clang would drop the attribute. The xtask finds this note in the IR, and acts on it.
#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("cluster_dims", __VA_ARGS__)))
// Clang would ignore the attribute, and leave the variable on the host.
#undef __managed__
#define __managed__ _Pragma("GCC error \"clang has no __managed__ variables; that takes NVRTC\"")

// NVIDIA's headers use `NV_IF_TARGET` without including this.
#include <nv/target>

using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;
using clock_t = long;
using va_list = __builtin_va_list;
#define va_start __builtin_va_start
#define va_arg __builtin_va_arg
#define va_end __builtin_va_end
#define NULL __null

// Clang refuses `__shared__ alignas(16) int a[4]`, but takes the attribute there.
template <size_t bytes> constexpr size_t __alignment() { return bytes; }
template <class T> constexpr size_t __alignment() { return alignof(T); }
#define alignas(...) __attribute__((aligned(__alignment<__VA_ARGS__>())))

// Clang takes `reinterpret_cast<float4&>(a[i])` to be only as aligned as `a[i]`, and so would load
// it in pieces. What a function returns is as aligned as its type, which is what NVRTC assumes.
template <class To, class From> __host__ __BUILTIN To __reinterpret(From&& from) {
    return reinterpret_cast<To>(from);
}
#define reinterpret_cast __reinterpret

// The driver provides these.
extern "C" {
__device__ int printf(const char* format, ...) __attribute__((format(printf, 1, 2)));
__device__ void* malloc(size_t bytes);
__device__ void free(void* memory);
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t size_of_char);
}

#define assert(condition) \
    ((condition) ? (void)0 : __assertfail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1))

__BUILTIN void __trap() { asm volatile("trap;"); }
__BUILTIN void __brkpt() { asm volatile("brkpt;"); }

__BUILTIN void* memcpy(void* to, const void* from, size_t n) { return __builtin_memcpy(to, from, n); }
__BUILTIN void* memset(void* to, int byte, size_t n) { return __builtin_memset(to, byte, n); }

__device__ inline void* operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new(size_t, void* place) noexcept { return place; }
__device__ inline void* operator new[](size_t, void* place) noexcept { return place; }
__device__ inline void operator delete(void* memory) noexcept { free(memory); }
__device__ inline void operator delete[](void* memory) noexcept { free(memory); }

namespace std {
template <class T> using __plain = __remove_reference_t(T);
template <class T> constexpr T&& forward(__plain<T>& x) noexcept { return (T&&)x; }
template <class T> constexpr __plain<T>&& move(T&& x) noexcept { return (__plain<T>&&)x; }

// CUB names this without declaring it.
template <class T> struct is_pointer { static constexpr bool value = __is_pointer(T); };

template <class T> class initializer_list {
    const T* first = nullptr;
    size_t count = 0;

public:
    constexpr const T* begin() const { return first; }
    constexpr const T* end() const { return first + count; }
    constexpr size_t size() const { return count; }
};
}
