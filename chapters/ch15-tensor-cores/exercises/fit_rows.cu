// fp8 reaches only to 448 and has few exponents, so a matrix is scaled to fit it, row by row.
//
// Set scales[row] to the greatest absolute value in that row divided by 448, or to 1 if the row is all
// zeros. Set each element of `shortened` to the fp8 number that is nearest to the element of `in`
// divided by its row's scale. There is a block of 32 threads for each row.
#include <cuda_fp8.h>

#include "warp.cuh"

extern "C" __global__ void fit_rows(float* shortened, float* scales, const float* in, size_t columns) {
    size_t start = blockIdx.x * columns;
    // TODO: find the scale, and use it. Every number here is stored as a float.
    if (threadIdx.x == 0) scales[blockIdx.x] = 1;
    for (size_t x = threadIdx.x; x < columns; x += WARP_SIZE) {
        shortened[start + x] = float(__nv_fp8_e4m3(in[start + x]));
    }
}
