// A block needs BLOCK + 15 elements in all, so it loads each of them once and shares them. The 15
// extra ones are its halo. Threads with no output still help to load, and so they must not return
// before the barrier.
#include "grid.cuh"

constexpr unsigned BLOCK = 128, WINDOW = 16;

extern "C" __global__ void window_sums(int* out, const int* in, size_t n) {
    __shared__ int staged[BLOCK + WINDOW - 1];
    size_t start = size_t(blockIdx.x) * BLOCK;
    for (unsigned k = threadIdx.x; k < BLOCK + WINDOW - 1; k += BLOCK) {
        if (start + k < n + WINDOW - 1) staged[k] = in[start + k];
    }
    __syncthreads();  // the whole tile is staged before any window is read

    size_t i = global_x();
    if (i >= n) return;
    int sum = 0;
    for (unsigned k = 0; k < WINDOW; k++) sum += staged[threadIdx.x + k];
    out[i] = sum;
}
