// Old tutorials drop the barriers from the last rounds of a reduction, because the 32 threads that
// are left "run in lockstep". Since Volta, nothing promises that.
//
// The sums may well come out right. Remove the race.
#include "grid.cuh"
#include "warp.cuh"

constexpr unsigned BLOCK = 256;

extern "C" __global__ void warp_finish(int* sums, const int* in, size_t n) {
    __shared__ int partial[BLOCK];
    unsigned t = threadIdx.x;
    partial[t] = global_x() < n ? in[global_x()] : 0;
    __syncthreads();
    if (t >= WARP_SIZE) return;

    int sum = 0;
    for (unsigned k = t; k < BLOCK; k += WARP_SIZE) sum += partial[k];
    // TODO: what makes one lane's store come before another's load?
    partial[t] = sum;
    for (unsigned half = WARP_SIZE / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = sum += partial[t + half];
    }
    if (t == 0) sums[blockIdx.x] = sum;
}
