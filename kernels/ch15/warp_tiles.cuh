// The product of two tiles in shared memory, made with `mma` by a block of eight warps.
#pragma once
#include "mma.cuh"
#include "sums.cuh"
#include "swizzle.cuh"

constexpr unsigned TILE = 128;  // A block makes TILE × TILE elements of C.
constexpr unsigned THREADS = 256;

// The warps stand in 2 rows of 4. Each has DOWN × ACROSS fragments of 16 × 8 sums.
constexpr unsigned DOWN = 4, ACROSS = 4;
using WarpSums = float[DOWN][ACROSS][4];

// Where this warp's part starts in the block's tile of C.
__device__ inline unsigned warp_top() { return warp_index() / 4 * 16 * DOWN; }
__device__ inline unsigned warp_left() { return warp_index() % 4 * 8 * ACROSS; }

__device__ inline unsigned place(unsigned row, unsigned column, bool swizzles) {
    return swizzles ? swizzled(row, column) : row * DEPTH + column;
}

// Adds this warp's part of the product of two tiles, each of TILE rows of DEPTH elements.
__device__ inline void multiply_tiles(WarpSums& sums, const bf16* a_tile, const bf16* b_tile,
                                      bool swizzles) {
#pragma unroll
    for (unsigned depth = 0; depth < DEPTH; depth += 16) {
        // The piece of a 16 × 16 square whose address this lane gives.
        unsigned row = lane_index() % 16, column = depth + lane_index() / 16 * PIECE;
        unsigned a[DOWN][4], b[ACROSS / 2][4];
        for (unsigned i = 0; i < DOWN; i++) {
            load_matrices(a[i], &a_tile[place(warp_top() + 16 * i + row, column, swizzles)]);
        }
        for (unsigned j = 0; j < ACROSS / 2; j++) {
            load_matrices(b[j], &b_tile[place(warp_left() + 16 * j + row, column, swizzles)]);
        }
        // A square of B is two operands: its top eight rows, and its bottom eight.
        for (unsigned i = 0; i < DOWN; i++) {
            for (unsigned j = 0; j < ACROSS / 2; j++) {
                mma(sums[i][2 * j], a[i], b[j][0], b[j][2]);
                mma(sums[i][2 * j + 1], a[i], b[j][1], b[j][3]);
            }
        }
    }
}

// Writes this warp's part of the tile that starts in row `top` and column `left` of C.
__device__ inline void write_tile(const WarpSums& sums, bf16* c, unsigned m, unsigned n,
                                  unsigned top, unsigned left) {
#pragma unroll
    for (unsigned i = 0; i < DOWN; i++) {
        write_sums(sums[i], c, m, n, top + warp_top() + 16 * i, left + warp_left());
    }
}
