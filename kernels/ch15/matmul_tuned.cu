// C = A B with tiles for blocks, warps and threads, and a ring of three stages that asynchronous
// copies keep filled. n must be a multiple of QUAD, and k of DEPTH. Launch a block of THREADS
// threads for each tile of ROWS × COLUMNS elements of C.
// nvrtc: -arch=compute_80
#include <cuda_pipeline_primitives.h>

#include "matmul_edges.cuh"
#include "warp.cuh"

constexpr unsigned ROWS = 128, COLUMNS = 256;         // A block's tile of C.
constexpr unsigned OWN_ROWS = 8, OWN_COLUMNS = 16;    // A thread's.
constexpr unsigned LANES_DOWN = 4, LANES_ACROSS = 8;  // How a warp's threads stand.
constexpr unsigned WARP_ROWS = LANES_DOWN * OWN_ROWS, WARP_COLUMNS = LANES_ACROSS * OWN_COLUMNS;
constexpr unsigned WARPS_ACROSS = COLUMNS / WARP_COLUMNS;
constexpr unsigned THREADS = ROWS / WARP_ROWS * WARPS_ACROSS * WARP_SIZE;
constexpr unsigned DEPTH = 8, STAGES = 3;

struct alignas(Quad) Tiles {
    float a[DEPTH][ROWS + QUAD];  // Transposed, and padded for the sake of the copies.
    float b[DEPTH][COLUMNS];
};

// For each stage, a thread copies single floats from A, and quads from B.
constexpr unsigned A_COPIES = ROWS * DEPTH / THREADS, B_COPIES = DEPTH * COLUMNS / QUAD / THREADS;
constexpr unsigned QUADS_ACROSS = COLUMNS / QUAD;

// Where its i-th copy of each kind belongs in the tiles.
__device__ unsigned a_row(unsigned i) { return i * (THREADS / DEPTH) + threadIdx.x / DEPTH; }
__device__ unsigned a_term() { return threadIdx.x % DEPTH; }
__device__ unsigned b_term(unsigned i) {
    return i * (THREADS / QUADS_ACROSS) + threadIdx.x / QUADS_ACROSS;
}
__device__ unsigned b_column() { return threadIdx.x % QUADS_ACROSS * QUAD; }

// Where those copies come from, for the first DEPTH terms.
struct Sources {
    const float *a[A_COPIES], *b[B_COPIES];
};

// Past an edge a thread copies the last row or quad again, so that the main loop needs no guard.
// The sums that come of that lie outside C, and are never stored.
__device__ Sources find_sources(const float* a, const float* b, unsigned m, unsigned n, unsigned k) {
    unsigned top = blockIdx.y * ROWS, left = blockIdx.x * COLUMNS;
    Sources from;
    for (unsigned i = 0; i < A_COPIES; i++) {
        from.a[i] = a + size_t(min(top + a_row(i), m - 1)) * k + a_term();
    }
    for (unsigned i = 0; i < B_COPIES; i++) {
        from.b[i] = b + size_t(b_term(i)) * n + min(left + b_column(), n - QUAD);
    }
    return from;
}

// Starts one group of copies, which fills `tiles` for the terms from `start` on.
__device__ void start_copies(Tiles& tiles, const Sources& from, unsigned n, unsigned k,
                             unsigned start) {
    start = min(start, k - DEPTH);  // The last two groups are never used.
    for (unsigned i = 0; i < A_COPIES; i++) {
        __pipeline_memcpy_async(&tiles.a[a_term()][a_row(i)], from.a[i] + start, sizeof(float));
    }
    for (unsigned i = 0; i < B_COPIES; i++) {
        __pipeline_memcpy_async(&tiles.b[b_term(i)][b_column()], from.b[i] + size_t(start) * n,
                                sizeof(Quad));
    }
    __pipeline_commit();
}

// The thread's i-th row and j-th column in the block's tile. They come in runs of QUAD.
__device__ unsigned own_row(unsigned i) {
    unsigned top = warp_index() / WARPS_ACROSS * WARP_ROWS, y = lane_index() / LANES_ACROSS;
    return top + y * QUAD + i / QUAD * LANES_DOWN * QUAD + i % QUAD;
}
__device__ unsigned own_column(unsigned j) {
    unsigned left = warp_index() % WARPS_ACROSS * WARP_COLUMNS, x = lane_index() % LANES_ACROSS;
    return left + x * QUAD + j / QUAD * LANES_ACROSS * QUAD + j % QUAD;
}

// What a thread needs from A and from B for one term of each of its sums.
struct Operands {
    Quad a[OWN_ROWS / QUAD], b[OWN_COLUMNS / QUAD];
};

__device__ Operands load(const Tiles& tiles, unsigned p) {
    Operands from;
    for (unsigned i = 0; i < OWN_ROWS; i += QUAD) {
        from.a[i / QUAD] = quad_at(tiles.a[p][own_row(i)]);
    }
    for (unsigned j = 0; j < OWN_COLUMNS; j += QUAD) {
        from.b[j / QUAD] = quad_at(tiles.b[p][own_column(j)]);
    }
    return from;
}

using Sums = float[OWN_ROWS][OWN_COLUMNS];

// Goes down one column and up the next, so that each multiply-add shares an operand with the last.
__device__ void multiply(Sums& sums, const Operands& from) {
#pragma unroll
    for (unsigned j = 0; j < OWN_COLUMNS; j++) {
        for (unsigned step = 0; step < OWN_ROWS; step++) {
            unsigned i = j % 2 == 0 ? step : OWN_ROWS - 1 - step;
            sums[i][j] += from.a[i / QUAD][i % QUAD] * from.b[j / QUAD][j % QUAD];
        }
    }
}

__device__ void store(float* c, unsigned m, unsigned n, const Sums& sums) {
#pragma unroll
    for (unsigned i = 0; i < OWN_ROWS; i++) {
        for (unsigned j = 0; j < OWN_COLUMNS; j += QUAD) {
            // A quad is stored from four registers in a row. The addition copies the sums to
            // those, and so leaves the compiler free to keep them wherever suits the main loop.
            Quad quad;
            for (int e = 0; e < QUAD; e++) quad[e] = sums[i][j + e] + 0.0f;
            size_t row = blockIdx.y * ROWS + own_row(i);
            size_t column = blockIdx.x * COLUMNS + own_column(j);
            if (row < m && column < n) quad_at(c[row * n + column]) = quad;
        }
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    matmul_tuned(const float* a, const float* b, float* c, unsigned m, unsigned n, unsigned k) {
    __shared__ Tiles ring[STAGES];
    Sums sums = {};

    Sources sources = find_sources(a, b, m, n, k);
    start_copies(ring[0], sources, n, k, 0);
    start_copies(ring[1], sources, n, k, DEPTH);
    __pipeline_wait_prior(1);
    __syncthreads();  // The first stage is whole.
    Operands now = load(ring[0], 0);

    unsigned current = 0, spare = 2;
    for (unsigned start = 0; start < k; start += DEPTH) {
        start_copies(ring[spare], sources, n, k, start + 2 * DEPTH);
#pragma unroll
        for (unsigned p = 1; p <= DEPTH; p++) {
            if (p == DEPTH) {
                __pipeline_wait_prior(1);
                __syncthreads();  // The next stage is whole, and all threads have read this one.
                spare = current;
                current = (current + 1) % STAGES;
            }
            Operands next = load(ring[current], p % DEPTH);
            multiply(sums, now);
            now = next;
        }
    }
    __pipeline_wait_prior(0);  // No copy may outlive the block's shared memory.
    store(c, m, n, sums);
}
