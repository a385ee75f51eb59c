// C = A B, where A is m × k, B is k × n, and all three are stored row by row. In these kernels a
// thread makes one element of C. Launch a block of TILE × TILE threads for each tile of C.
#include "matmul_edges.cuh"

constexpr unsigned TILE = 32;

// The lanes of a warp go down a column of C.
extern "C" __global__ void matmul_naive(const float* a, const float* b, float* c, unsigned m,
                                        unsigned n, unsigned k) {
    size_t row = blockIdx.y * TILE + threadIdx.x, column = blockIdx.x * TILE + threadIdx.y;
    if (row >= m || column >= n) return;

    float sum = 0;
    for (size_t p = 0; p < k; p++) sum += a[row * k + p] * b[p * n + column];
    c[row * n + column] = sum;
}

// The lanes go along a row, so they share one element of A and take neighbours from B.
extern "C" __global__ void matmul_coalesced(const float* a, const float* b, float* c, unsigned m,
                                            unsigned n, unsigned k) {
    size_t row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    if (row >= m || column >= n) return;

    float sum = 0;
    for (size_t p = 0; p < k; p++) sum += a[row * k + p] * b[p * n + column];
    c[row * n + column] = sum;
}

// The block loads each element once, into shared memory, where TILE threads use it.
extern "C" __global__ void matmul_tiled(const float* a, const float* b, float* c, unsigned m,
                                        unsigned n, unsigned k) {
    alignas(16) __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    unsigned x = threadIdx.x, y = threadIdx.y;
    unsigned row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

    float sum = 0;
    for (unsigned start = 0; start < k; start += TILE) {
        a_tile[y][x] = element_or_zero(a, m, k, row, start + x);
        b_tile[y][x] = element_or_zero(b, k, n, start + y, column);
        __syncthreads();  // Both tiles are whole before any thread reads them.
        for (unsigned p = 0; p < TILE; p++) sum += a_tile[y][p] * b_tile[p][x];
        __syncthreads();  // All threads have read them before any overwrites them.
    }
    if (row < m && column < n) c[size_t(row) * n + column] = sum;
}
