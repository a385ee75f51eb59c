// A warp's way out for its sums: through shared memory, from where the TMA takes them.
#pragma once
#include "bf16.cuh"
#include "swizzle.cuh"
#include "tma.cuh"
#include "warp.cuh"

constexpr unsigned BOX = 64;  // A box of C has 16 rows of BOX columns.

// An epilogue says what becomes of a sum on its way out. This one leaves it as it is.
struct Unchanged {
    __device__ static float finish(float sum) { return sum; }
};

// The warp fills one half while the TMA reads the other.
struct alignas(1024) Outbox {
    bf16 halves[2][16 * BOX];

    // Sends the BOX / 8 fragments at `sums` as box number `box` of the rows that start in row `top` and
    // column `left` of C. Even and odd boxes must come by turns.
    template <typename Epilogue>
    __device__ void send(unsigned box, const float (*sums)[4], const TensorMap& c, unsigned top,
                         unsigned left) {
        bf16* half = halves[box % 2];
        if (lane_index() == 0) wait_for_stores<1>();
        __syncwarp();  // The TMA has read this half before any lane writes to it.
#pragma unroll
        for (unsigned column = 0; column < BOX; column += 16) {
            unsigned pairs[4];
#pragma unroll
            for (unsigned i = 0; i < 4; i++) {
                const float* pair = &sums[column / 8 + i / 2][i % 2 * 2];
                pairs[i] = pack(Epilogue::finish(pair[0]), Epilogue::finish(pair[1]));
            }
            unsigned row = lane_index() % 16, piece = lane_index() / 16;
            store_matrices(&half[swizzled(row, column + piece * PIECE)], pairs);
        }
        proxy_fence();
        __syncwarp();  // All lanes have written before the TMA reads.
        if (lane_index() == 0) store_box(c, left + box * BOX, top, half);
    }

    // Shared memory goes with its block, so a warp calls this before it ends.
    __device__ void close() {
        if (lane_index() == 0) wait_for_stores<0>();
    }
};
