// A writer and a reader that run at the same time, on arrays that start as zeros.
// `volatile` makes the compiler keep every access, in order. Only a fence binds the hardware too.
#include "grid.cuh"

// Stores an element of a, and then that of b. `Float` is `float` or `volatile float`.
template <class Float>
__device__ void write(Float* a, volatile float* b, size_t i, bool fenced) {
    a[i] = i + 1;
    if (fenced) __threadfence();  // Whoever sees the next store can see the last one.
    b[i] = i + 1;
}

// Raises the flag if it sees the writer's second store without its first.
template <class Float>
__device__ void read(const Float* a, const volatile float* b, size_t i, bool fenced,
                     unsigned* flag) {
    float second = b[i];
    if (fenced) __threadfence();  // The next load is not answered before the last one.
    float first = a[i];
    if (second != 0 && first == 0) atomicExch(flag, 1);
}

// The experiment: two kernels that race over all n elements. Any grid will do.
extern "C" __global__ void write_a_then_b(volatile float* a, volatile float* b, size_t n,
                                          bool fenced) {
    for (size_t i : grid_stride_x(n)) write(a, b, i, fenced);
}

extern "C" __global__ void read_b_then_a(const volatile float* a, const volatile float* b, size_t n,
                                         bool fenced, unsigned* flag) {
    for (size_t i : grid_stride_x(n)) read(a, b, i, fenced, flag);
}

// What the fences are for: a is plain data, and b says that it is ready. Launch two blocks of one
// thread.
extern "C" __global__ void hand_over(float* a, volatile float* b, unsigned* flag) {
    if (blockIdx.x == 0) {
        write(a, b, 0, true);
    } else {
        while (b[0] == 0) {}
        read(a, b, 0, true, flag);
    }
}
