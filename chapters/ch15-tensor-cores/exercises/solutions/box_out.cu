// The tile passes from the threads to the TMA and back, and each way needs more than a barrier. On the
// way there, each writer needs a proxy fence before it. On the way back, the thread that started the
// store has to wait for it, and only then can a barrier tell the others.
// nvrtc: -arch=compute_90
#include "bf16.cuh"
#include "tma.cuh"

extern "C" __global__ void box_out(const __grid_constant__ TensorMap table, unsigned rows) {
    __shared__ alignas(1024) bf16 tile[8][64];
    unsigned left = blockIdx.x * 64, x = threadIdx.x;

    for (unsigned top = 0; top < rows; top += 8) {
        for (unsigned y = 0; y < 8; y++) tile[y][x ^ y * 8] = float((top + y) * (left + x) % 100);
        proxy_fence();
        __syncthreads();
        if (x == 0) {
            store_box(table, left, top, tile);
            wait_for_stores<0>();
        }
        __syncthreads();
    }
}
