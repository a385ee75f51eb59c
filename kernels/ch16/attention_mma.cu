// Attention with both products on the tensor cores. A warp has 16 queries, and the scores never leave
// its registers. Launch THREADS threads for each TILE rows of the output, with blockIdx.z as the head.
// nvrtc: -arch=compute_80
#include "fragment_softmax.cuh"
#include "mma.cuh"

constexpr unsigned TILE = 64;  // The queries of a block, and the keys of a step.
constexpr unsigned THREADS = TILE / 16 * WARP_SIZE;
constexpr unsigned PIECE = 8;  // The bf16 in 16 bytes.

// With one piece of padding, the eight rows that `ldmatrix` reads at once cover all 32 banks.
using Tile = bf16[TILE][WIDTH + PIECE];

// The block copies a tile of a head's matrix, from row `top`. Rows past its end become zeros.
__device__ inline void load_rows(Tile& tile, const bf16* matrix, size_t top, unsigned length) {
    constexpr unsigned PIECES = WIDTH / PIECE;
#pragma unroll
    for (unsigned first = 0; first < TILE; first += THREADS / PIECES) {
        unsigned row = first + threadIdx.x / PIECES, column = threadIdx.x % PIECES * PIECE;
        uint4 piece = {};
        if (top + row < length) piece = *(const uint4*)&matrix[(top + row) * WIDTH + column];
        *(uint4*)&tile[row][column] = piece;
    }
}

// The piece whose address this lane gives, to load the 16 × 16 elements from `top` and `left`.
__device__ inline const bf16* fragment(const Tile& tile, unsigned top, unsigned left) {
    return &tile[top + lane_index() % 16][left + lane_index() / 16 * PIECE];
}

extern "C" __global__ void __launch_bounds__(THREADS, 3)
attention_mma(const bf16* q, const bf16* k, const bf16* v, bf16* out, unsigned length) {
    __shared__ alignas(16) Tile keys, values;
    size_t head = size_t(blockIdx.z) * length * WIDTH;
    unsigned top = blockIdx.x * TILE, warp_top = 16 * warp_index();

    // The queries stay in registers, so they only borrow a tile on their way there.
    unsigned queries[WIDTH / 16][4];
    load_rows(keys, q + head, top, length);
    __syncthreads();  // The tile is whole before any warp reads it.
    for (int i = 0; i < WIDTH / 16; i++) load_matrices(queries[i], fragment(keys, warp_top, 16 * i));

    RunningSoftmax softmax;
    float sums[WIDTH / 8][4] = {};
    for (unsigned first = 0; first <= top; first += TILE) {
        __syncthreads();  // All warps are done with the tiles before they are overwritten.
        load_rows(keys, k + head, first, length);
        load_rows(values, v + head, first, length);
        __syncthreads();  // The tiles are whole before any warp reads them.

        float scores[TILE / 8][4] = {};
#pragma unroll
        for (int i = 0; i < WIDTH / 16; i++) {
            for (int j = 0; j < TILE / 16; j++) {
                unsigned b[4];
                load_matrices(b, fragment(keys, 16 * j, 16 * i));
                mma(scores[2 * j], queries[i], b[0], b[2]);
                mma(scores[2 * j + 1], queries[i], b[1], b[3]);
            }
        }

        unsigned weights[TILE / 16][4];
        if (first == top) mask(scores, warp_top);
        softmax.weigh(scores);
        softmax.correct(sums);
        to_factor(weights, scores);

#pragma unroll
        for (int i = 0; i < TILE / 16; i++) {
            for (int j = 0; j < WIDTH / 16; j++) {
                unsigned b[4];
                load_transposed_matrices(b, fragment(values, 16 * i, 16 * j));
                mma(sums[2 * j], weights[i], b[0], b[1]);
                mma(sums[2 * j + 1], weights[i], b[2], b[3]);
            }
        }
    }
    store_rows(out + head, top + warp_top, length, sums, softmax);
}
