// C = A B as in matmul_registers.cu, and launched like it, but every load moves a quad. So n and k
// must be multiples of QUAD.
#include "matmul_edges.cuh"

constexpr unsigned TILE = 128, OWN = 8, DEPTH = 8;
constexpr unsigned SIDE = TILE / OWN, THREADS = SIDE * SIDE;
static_assert(TILE * DEPTH == THREADS * QUAD, "a thread brings one quad of each tile");
static_assert(OWN == 2 * QUAD, "and takes two quads of each for a term");

struct alignas(Quad) Tiles {
    float a[DEPTH][TILE + QUAD];  // Transposed, and padded for the sake of the stores.
    float b[DEPTH][TILE];
};

// What one thread brings to a pair of tiles.
struct Share {
    Quad a, b;
};

// Where the thread's quad starts, in a tile whose rows have `width` elements.
__device__ unsigned share_row(unsigned width) { return threadIdx.x * QUAD / width; }
__device__ unsigned share_column(unsigned width) { return threadIdx.x * QUAD % width; }

// Loads the thread's share of the tiles that supply the terms from `start` on.
__device__ Share fetch(const float* a, const float* b, unsigned m, unsigned n, unsigned k,
                       unsigned start) {
    unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    return {quad_or_zeros(a, m, k, top + share_row(DEPTH), start + share_column(DEPTH)),
            quad_or_zeros(b, k, n, start + share_row(TILE), left + share_column(TILE))};
}

__device__ void put(Tiles& tiles, Share share) {
    for (int i = 0; i < QUAD; i++) tiles.a[share_column(DEPTH) + i][share_row(DEPTH)] = share.a[i];
    quad_at(tiles.b[share_row(TILE)][share_column(TILE)]) = share.b;
}

// The thread's i-th row and j-th column in the block's tile. They come in runs of QUAD.
__device__ unsigned own_row(unsigned i) {
    return (i / QUAD * SIDE + threadIdx.x / SIDE) * QUAD + i % QUAD;
}
__device__ unsigned own_column(unsigned j) {
    return (j / QUAD * SIDE + threadIdx.x % SIDE) * QUAD + j % QUAD;
}

// Adds DEPTH terms to each of the thread's sums.
__device__ void multiply(float (&sums)[OWN][OWN], const Tiles& tiles) {
#pragma unroll
    for (unsigned p = 0; p < DEPTH; p++) {
        Quad from_a[] = {quad_at(tiles.a[p][own_row(0)]), quad_at(tiles.a[p][own_row(QUAD)])};
        Quad from_b[] = {quad_at(tiles.b[p][own_column(0)]), quad_at(tiles.b[p][own_column(QUAD)])};
        for (unsigned j = 0; j < OWN; j++) {
            for (unsigned i = 0; i < OWN; i++) {
                sums[i][j] += from_a[i / QUAD][i % QUAD] * from_b[j / QUAD][j % QUAD];
            }
        }
    }
}

__device__ void store(float* c, unsigned m, unsigned n, const float (&sums)[OWN][OWN]) {
#pragma unroll
    for (unsigned i = 0; i < OWN; i++) {
        for (unsigned j = 0; j < OWN; j += QUAD) {
            size_t row = blockIdx.y * TILE + own_row(i), column = blockIdx.x * TILE + own_column(j);
            Quad quad = {sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]};
            if (row < m && column < n) quad_at(c[row * n + column]) = quad;
        }
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    matmul_wide(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) {
    __shared__ Tiles tiles;
    float sums[OWN][OWN] = {};

    for (unsigned start = 0; start < k; start += DEPTH) {
        put(tiles, fetch(a, b, m, n, k, start));
        __syncthreads();  // Both tiles are whole before any thread reads them.
        multiply(sums, tiles);
        __syncthreads();  // All threads have read them before any overwrites them.
    }
    store(c, m, n, sums);
}

// The next tiles are on their way while the block multiplies these.
extern "C" __global__ void __launch_bounds__(THREADS, 2)
    matmul_buffered(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) {
    __shared__ Tiles tiles[2];
    float sums[OWN][OWN] = {};

    Share next = fetch(a, b, m, n, k, 0);
    for (unsigned start = 0; start < k; start += DEPTH) {
        Tiles& current = tiles[start / DEPTH % 2];
        put(current, next);
        __syncthreads();  // These tiles are whole, and all threads have finished with the others.
        next = fetch(a, b, m, n, k, start + DEPTH);
        multiply(sums, current);
    }
    store(c, m, n, sums);
}
