// B lies row by row here, so its fragment is `row_major`. A step goes 16 rows down B, and those rows
// are n elements apart. An accumulator can be loaded as well as filled, and then the tensor cores do
// the adding to C too.
// nvrtc: -arch=compute_80
#include <mma.h>

#include "bf16.cuh"

using namespace nvcuda;

extern "C" __global__ void add_product(float* c, const bf16* a, const bf16* b, unsigned n, unsigned k) {
    size_t top = blockIdx.y * 16, left = blockIdx.x * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, bf16, wmma::row_major> a_part;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, bf16, wmma::row_major> b_part;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::load_matrix_sync(sums, c + top * n + left, n, wmma::mem_row_major);
    for (size_t depth = 0; depth < k; depth += 16) {
        wmma::load_matrix_sync(a_part, a + top * k + depth, k);
        wmma::load_matrix_sync(b_part, b + depth * n + left, n);
        wmma::mma_sync(sums, a_part, b_part, sums);
    }
    wmma::store_matrix_sync(c + top * n + left, sums, n, wmma::mem_row_major);
}
