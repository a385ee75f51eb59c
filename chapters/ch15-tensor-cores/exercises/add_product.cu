// Add A B to C with `wmma`. This time B is not transposed: A has m rows of k elements, B has k rows
// of n, and C has m rows of n floats. All three sizes are multiples of 16.
//
// There is a block of one warp for each 16 × 16 elements of C.
// nvrtc: -arch=compute_80
#include <mma.h>

#include "bf16.cuh"

using namespace nvcuda;

extern "C" __global__ void add_product(float* c, const bf16* a, const bf16* b, unsigned n, unsigned k) {
    size_t top = blockIdx.y * 16, left = blockIdx.x * 16;
    // TODO: `load_matrix_sync(sums, address, stride, wmma::mem_row_major)` loads an accumulator.
}
