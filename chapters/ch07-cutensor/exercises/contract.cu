// Compute the contraction "kim,jk->ijm" with a thread for each element of C:
//
//     C[i, j, m] = the sum over k of A[k, i, m] * B[j, k]
//
// As in cuTENSOR, the first mode of each tensor is the one that is contiguous in memory.
#include "grid.cuh"

extern "C" __global__ void contract(float* c, const float* a, const float* b,
                                    size_t ni, size_t nj, size_t nm, size_t nk) {
    size_t element = global_x();
    if (element >= ni * nj * nm) return;
    // TODO: take `element` apart into i, j and m, and sum over k.
}
