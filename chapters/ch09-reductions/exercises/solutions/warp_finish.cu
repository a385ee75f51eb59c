// Lanes of a warp can drift apart, and the compiler may move a load ahead of another lane's store.
// A shuffle passes the value and synchronises in one step. __syncwarp() between the rounds would
// also be right.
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
    for (unsigned half = WARP_SIZE / 2; half > 0; half /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, half);
    }
    if (t == 0) sums[blockIdx.x] = sum;
}
