// C = A B as in matmul.cu, but a thread makes OWN × OWN elements of C, and keeps their sums in
// registers. Launch a block of THREADS threads for each tile of TILE × TILE elements of C.
#include "matmul_edges.cuh"

constexpr unsigned TILE = 128;           // The side of a block's tile of C.
constexpr unsigned OWN = 8;              // The side of a thread's.
constexpr unsigned DEPTH = 8;            // The terms of each sum that one pair of tiles supplies.
constexpr unsigned SIDE = TILE / OWN;    // The threads along each side of the block's tile.
constexpr unsigned THREADS = SIDE * SIDE;

// A thread has every SIDE-th row and every SIDE-th column.
extern "C" __global__ void __launch_bounds__(THREADS, 2)
    matmul_registers(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) {
    alignas(16) __shared__ float a_tile[TILE][DEPTH], b_tile[DEPTH][TILE];
    unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    unsigned x = threadIdx.x % SIDE, y = threadIdx.x / SIDE;

    float sums[OWN][OWN] = {};
    for (unsigned start = 0; start < k; start += DEPTH) {
        for (unsigned turn = 0; turn < TILE * DEPTH / THREADS; turn++) {
            unsigned i = turn * THREADS + threadIdx.x;
            unsigned row = i / DEPTH, column = i % DEPTH;
            a_tile[row][column] = element_or_zero(a, m, k, top + row, start + column);
            row = i / TILE, column = i % TILE;
            b_tile[row][column] = element_or_zero(b, k, n, start + row, left + column);
        }
        __syncthreads();  // Both tiles are whole before any thread reads them.
#pragma unroll
        for (unsigned p = 0; p < DEPTH; p++) {
            float from_a[OWN], from_b[OWN];
            for (unsigned i = 0; i < OWN; i++) from_a[i] = a_tile[y + i * SIDE][p];
            for (unsigned j = 0; j < OWN; j++) from_b[j] = b_tile[p][x + j * SIDE];
            for (unsigned i = 0; i < OWN; i++) {
                for (unsigned j = 0; j < OWN; j++) sums[i][j] += from_a[i] * from_b[j];
            }
        }
        __syncthreads();  // All threads have read them before any overwrites them.
    }
#pragma unroll
    for (unsigned i = 0; i < OWN; i++) {
        for (unsigned j = 0; j < OWN; j++) {
            unsigned row = top + y + i * SIDE, column = left + x + j * SIDE;
            if (row < m && column < n) c[size_t(row) * n + column] = sums[i][j];
        }
    }
}
