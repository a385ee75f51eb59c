// C = A Bᵀ with tiles in shared memory, `ldmatrix` and `mma`. A has m rows of k elements, B has n rows
// of k, and n and k must be multiples of PIECE. Launch THREADS threads for each TILE × TILE of C.
// nvrtc: -arch=compute_80
#include "warp_tiles.cuh"

// The block copies TILE rows of DEPTH elements, from row `top` and column `depth` of a matrix with
// `rows` rows of k. Past the matrix's edges it stores zeros, which add nothing to a sum.
__device__ inline void load_tile(bf16* tile, const bf16* matrix, unsigned rows, unsigned k,
                                 unsigned top, unsigned depth, bool swizzles) {
    constexpr unsigned PIECES = DEPTH / PIECE, ROWS_AT_ONCE = THREADS / PIECES;
#pragma unroll
    for (unsigned first = 0; first < TILE; first += ROWS_AT_ONCE) {
        unsigned row = first + threadIdx.x / PIECES, column = threadIdx.x % PIECES * PIECE;
        uint4 piece = {};
        if (top + row < rows && depth + column < k) {
            piece = *(const uint4*)&matrix[size_t(top + row) * k + depth + column];
        }
        *(uint4*)&tile[place(row, column, swizzles)] = piece;
    }
}

__device__ inline void multiply(const bf16* a, const bf16* b, bf16* c, unsigned m, unsigned n,
                                unsigned k, bool swizzles) {
    __shared__ alignas(16) bf16 a_tile[TILE * DEPTH], b_tile[TILE * DEPTH];
    unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    WarpSums sums = {};
    for (unsigned depth = 0; depth < k; depth += DEPTH) {
        load_tile(a_tile, a, m, k, top, depth, swizzles);
        load_tile(b_tile, b, n, k, left, depth, swizzles);
        __syncthreads();  // The tiles are whole before any warp reads them.
        multiply_tiles(sums, a_tile, b_tile, swizzles);
        __syncthreads();  // All warps are done with them before they are overwritten.
    }
    write_tile(sums, c, m, n, top, left);
}

// The tiles lie row by row, so the eight pieces that `ldmatrix` reads at once share four banks.
extern "C" __global__ void __launch_bounds__(THREADS, 2)
mma_tiled(const bf16* a, const bf16* b, bf16* c, unsigned m, unsigned n, unsigned k) {
    multiply(a, b, c, m, n, k, false);
}

// The tiles are swizzled, so those pieces cover all 32 banks.
extern "C" __global__ void __launch_bounds__(THREADS, 2)
mma_swizzled(const bf16* a, const bf16* b, bf16* c, unsigned m, unsigned n, unsigned k) {
    multiply(a, b, c, m, n, k, true);
}
