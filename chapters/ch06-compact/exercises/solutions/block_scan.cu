// Within one round, sums[t] is both written by thread t and read by thread t + distance. A barrier
// between rounds does not order those two. So each round has two halves: all read, and then all
// write.
#include "grid.cuh"

constexpr unsigned BLOCK = 128;

extern "C" __global__ void block_scan(int* a, size_t n) {
    __shared__ int sums[BLOCK];
    size_t i = global_x();
    unsigned t = threadIdx.x;
    sums[t] = i < n ? a[i] : 0;
    for (unsigned distance = 1; distance < BLOCK; distance *= 2) {
        __syncthreads();  // the last round's sums are written
        int left = t >= distance ? sums[t - distance] : 0;
        __syncthreads();  // and they have been read, so they may be overwritten
        sums[t] += left;
    }
    if (i < n) a[i] = sums[t];
}
