// C = A B, where A is m x k and B is k x n, but all three are stored column by column, as cuBLAS
// has them. Each block of TILE x TILE threads has one tile of C, and blockIdx.x counts along a row.
//
// The threads are laid out as in `matmul_coalesced`. Bring the kernel under the budget of sectors.

constexpr unsigned TILE = 32;

extern "C" __global__ void by_columns(const float* a, const float* b, float* c,
                                      size_t m, size_t n, size_t k) {
    // TODO: what are the 32 addresses of each load, and of the store?
    size_t row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    if (row >= m || column >= n) return;

    float sum = 0;
    for (size_t p = 0; p < k; p++) sum += a[p * m + row] * b[column * k + p];
    c[column * m + row] = sum;
}
