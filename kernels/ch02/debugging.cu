// Adding b to n elements, in ways worth debugging. Launch at least a thread for each element.
#include "grid.cuh"

// Prints three elements that straddle the first two warps.
extern "C" __global__ void increment_and_print(int* a, size_t n, int b) {
    size_t i = global_x();
    if (i >= n) return;
    a[i] += b;
    if (30 <= i && i <= 32) printf("a[%d] = %d\n", int(i), a[i]);
}

// Notes the block and the thread that took each element.
extern "C" __global__ void increment_and_sign(int* a, size_t n, int b, uint2* authors) {
    size_t i = global_x();
    if (i >= n) return;
    a[i] += b;
    authors[i] = {blockIdx.x, threadIdx.x};
}

// Wrong on purpose: it treats threadIdx as if it counted from 1, as it does in Fortran.
extern "C" __global__ void increment_off_by_one(int* a, size_t n, int b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x - 1;
    if (i < int(n)) a[i] += b;
}
