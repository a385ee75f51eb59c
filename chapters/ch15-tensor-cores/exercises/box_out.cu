// Each block should fill its 64 columns of a matrix with a multiplication table, modulo 100. It makes
// boxes of 8 rows, with a thread for each column, and the TMA stores them. The table is often right on
// a GPU.
//
// Mend it, and keep the TMA's stores.
// nvrtc: -arch=compute_90
#include "bf16.cuh"
#include "tma.cuh"

extern "C" __global__ void box_out(const __grid_constant__ TensorMap table, unsigned rows) {
    __shared__ alignas(1024) bf16 tile[8][64];
    unsigned left = blockIdx.x * 64, x = threadIdx.x;

    for (unsigned top = 0; top < rows; top += 8) {
        for (unsigned y = 0; y < 8; y++) tile[y][x ^ y * 8] = float((top + y) * (left + x) % 100);
        // TODO: these barriers order the threads. What orders the TMA?
        __syncthreads();
        if (x == 0) store_box(table, left, top, tile);
        __syncthreads();
    }
}
