// Fences, address spaces, and loads and stores that choose their cache.

__BUILTIN void __threadfence_block() { __nvvm_membar_cta(); }
__BUILTIN void __threadfence() { __nvvm_membar_gl(); }
__BUILTIN void __threadfence_system() { __nvvm_membar_sys(); }

// The numbers are LLVM's for the address spaces.
#define __SPACE(Name, name, special, number)                                           \
    __BUILTIN unsigned __is##Name(const void* p) { return __nvvm_isspacep_##special(p); } \
    __BUILTIN size_t __cvta_generic_to_##name(const void* p) {                         \
        return (size_t)(const __attribute__((address_space(number))) void*)p;          \
    }                                                                                  \
    __BUILTIN void* __cvta_##name##_to_generic(size_t address) {                       \
        return (void*)(__attribute__((address_space(number))) void*)address;           \
    }
__SPACE(Global, global, global, 1) __SPACE(Shared, shared, shared, 3)
__SPACE(Constant, constant, const, 4) __SPACE(Local, local, local, 5)
#undef __SPACE

// The pipeline's headers declare this themselves.
extern "C" __device__ __forceinline__ unsigned __nvvm_get_smem_pointer(void* p) {
    return __cvta_generic_to_shared(p);
}

// NVIDIA's headers have `__ldg` and its kin, funnel shifts and dot products as plain inline PTX.
// They define them only for nvcc, and need nothing of the runtime's API that they would include.
#undef __CUDACC_RTC__
#define __CUDA_RUNTIME_API_H__
#include <sm_32_intrinsics.hpp>
#include <sm_61_intrinsics.hpp>
#undef __CUDA_RUNTIME_API_H__
#define __CUDACC_RTC__
