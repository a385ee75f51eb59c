// __syncthreads() waits for the whole block, so it must stand where every thread reaches it. The
// guard goes round the work on each side, and not round the barrier. The write must also come
// before it and the read after.
#include "grid.cuh"

extern "C" __global__ void rotate_left(int* a, size_t n) {
    __shared__ int staged[256];
    size_t i = global_x(), start = i - threadIdx.x;
    unsigned t = threadIdx.x, length = min(size_t(blockDim.x), n - start);

    if (t < length) staged[t] = a[i];
    __syncthreads();  // every element is staged before any is read
    if (t < length) a[i] = staged[(t + 1) % length];
}
