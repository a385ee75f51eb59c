// Each block replaces its 128 elements by their running sums. In each round, a thread adds the sum
// that lies `distance` places to its left.
//
// There is a barrier in every round, and still a race.
#include "grid.cuh"

constexpr unsigned BLOCK = 128;

extern "C" __global__ void block_scan(int* a, size_t n) {
    __shared__ int sums[BLOCK];
    size_t i = global_x();
    unsigned t = threadIdx.x;
    sums[t] = i < n ? a[i] : 0;
    for (unsigned distance = 1; distance < BLOCK; distance *= 2) {
        __syncthreads();  // the last round's sums are written
        // TODO: who else uses sums[t] in this round?
        if (t >= distance) sums[t] += sums[t - distance];
    }
    if (i < n) a[i] = sums[t];
}
