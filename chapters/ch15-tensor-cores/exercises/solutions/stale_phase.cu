// Each box completes a phase of its own, so the wait has to name that phase. A wait for phase 0 is
// over at once while the barrier is in phase 1. And the mbarrier speaks only of the copy: it takes
// another barrier to tell thread 0 that the others have read the tile.
// nvrtc: -arch=compute_90
#include "bf16.cuh"
#include "tma.cuh"

extern "C" __global__ void stale_phase(float* sums, const __grid_constant__ TensorMap matrix,
                                       unsigned rows, unsigned columns) {
    __shared__ alignas(1024) bf16 tile[8][64];
    __shared__ Mbarrier landed;
    unsigned left = blockIdx.x * 64, x = threadIdx.x;
    if (x == 0) landed.init(1);
    __syncthreads();

    float sum = 0;
    for (unsigned top = 0; top < rows; top += 8) {
        if (x == 0) {
            landed.arrive_expecting(sizeof tile);
            load_box(tile, matrix, left, top, landed);
        }
        landed.wait(top / 8);
        for (unsigned y = 0; y < 8; y++) sum += float(tile[y][x ^ y * 8]);
        __syncthreads();  // All have read the tile before it is overwritten.
    }
    if (left + x < columns) sums[left + x] = sum;
}
