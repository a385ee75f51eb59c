// Each block moves its own part of `a` one place to the left, and the part's first element goes
// round to its end. Blocks have at most 256 threads, and the last part may be short.
//
// The barrier is there, but not for everybody.
#include "grid.cuh"

extern "C" __global__ void rotate_left(int* a, size_t n) {
    __shared__ int staged[256];
    size_t i = global_x(), start = i - threadIdx.x;
    unsigned t = threadIdx.x, length = min(size_t(blockDim.x), n - start);

    // TODO: the last thread of the part takes another path than the rest.
    if (t + 1 < length) {
        staged[t] = a[i];
        __syncthreads();
        a[i] = staged[t + 1];
    } else if (t + 1 == length) {
        staged[t] = a[i];
        a[i] = staged[0];
    }
}
