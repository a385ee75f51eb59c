// Each block should add up its 64 columns of a matrix, which the TMA brings in swizzled boxes of 8
// rows. A block has a thread for each column. The loop has two mistakes, and on a GPU the first lets
// it read a box that has not come.
//
// Mend both, and keep the copies.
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
    // TODO: follow thread 0 and thread 63 into the second round.
    for (unsigned top = 0; top < rows; top += 8) {
        if (x == 0) {
            landed.arrive_expecting(sizeof tile);
            load_box(tile, matrix, left, top, landed);
        }
        landed.wait(0);
        for (unsigned y = 0; y < 8; y++) sum += float(tile[y][x ^ y * 8]);
    }
    if (left + x < columns) sums[left + x] = sum;
}
