// The scale maps the row's greatest element onto 448, so nothing overflows, and the rest get as many
// exponents as there are. A product of two such matrices is multiplied by the two rows' scales in its
// epilogue. The butterfly leaves the maximum in every lane.
#include <cuda_fp8.h>

#include "warp.cuh"

extern "C" __global__ void fit_rows(float* shortened, float* scales, const float* in, size_t columns) {
    size_t start = blockIdx.x * columns;
    float greatest = 0;
    for (size_t x = threadIdx.x; x < columns; x += WARP_SIZE) {
        greatest = fmaxf(greatest, fabsf(in[start + x]));
    }
    for (unsigned distance = 16; distance > 0; distance /= 2) {
        greatest = fmaxf(greatest, __shfl_xor_sync(ALL_LANES, greatest, distance));
    }
    float scale = greatest > 0 ? greatest / 448 : 1;
    if (threadIdx.x == 0) scales[blockIdx.x] = scale;
    for (size_t x = threadIdx.x; x < columns; x += WARP_SIZE) {
        shortened[start + x] = float(__nv_fp8_e4m3(in[start + x] / scale));
    }
}
