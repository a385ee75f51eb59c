// Five copies that differ only in how they load. Launch enough threads to cover n elements.
#include "grid.cuh"

extern "C" __global__ void copy_plain(const float* in, float* out, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = in[i];
}

// `const` with `__restrict__` promises that nothing writes to `in` while the kernel runs.
extern "C" __global__ void copy_read_only(const float* __restrict__ in, float* out, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = in[i];
}

// Cache at all levels: the data will be wanted again.
extern "C" __global__ void copy_cache_all(const float* in, float* out, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = __ldca(in + i);
}

// Cache in L2, which the whole device shares, and leave this multiprocessor's L1 alone.
extern "C" __global__ void copy_cache_global(const float* in, float* out, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = __ldcg(in + i);
}

// Trust no cached copy: the host may have changed the data.
extern "C" __global__ void copy_volatile(const float* in, float* out, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = __ldcv(in + i);
}
