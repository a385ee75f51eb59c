// A ring of stages in shared memory, which a producer fills and two warpgroups of consumers multiply.
#pragma once
#include "swizzle.cuh"
#include "tma.cuh"
#include "warp.cuh"
#include "wgmma.cuh"

// A block makes ROWS × COLUMNS elements of C at a time, and each consumer 64 of those rows.
constexpr unsigned ROWS = 128, COLUMNS = 256;
constexpr unsigned STAGES = 4;
constexpr unsigned CONSUMER_WARPS = 8;
constexpr unsigned THREADS = 3 * WARPGROUP;  // The producer's warpgroup comes last.
constexpr unsigned PRODUCER = CONSUMER_WARPS * WARP_SIZE;

using Sums = float[COLUMNS / 8][4];

// `warp_index()` by way of a shuffle. The compiler then knows that all lanes have the same value, and
// works out the descriptors once for the warp and not for each lane.
__device__ inline unsigned uniform_warp() { return __shfl_sync(ALL_LANES, warp_index(), 0); }

// Both sides count their turns from 0. A turn uses stage turn % STAGES, in lap turn / STAGES.
struct Ring {
    struct alignas(1024) Stage {
        bf16 a[ROWS * DEPTH], b[COLUMNS * DEPTH];
    } stages[STAGES];
    Mbarrier full[STAGES];   // Phase i is complete when the tiles of lap i have landed.
    Mbarrier empty[STAGES];  // Phase i is complete when all consumers are done with them.

    // All threads of the block call this.
    __device__ void init() {
        if (threadIdx.x < STAGES) {
            full[threadIdx.x].init(1);
            empty[threadIdx.x].init(CONSUMER_WARPS);
        }
        __syncthreads();  // The barriers are set up before any thread uses one.
    }

    // The producer's turn: it asks for the tiles that start in column `depth` of A and B.
    __device__ void fill(unsigned turn, const TensorMap& a, const TensorMap& b, unsigned top,
                         unsigned left, unsigned depth) {
        unsigned stage = turn % STAGES, lap = turn / STAGES;
        if (lap > 0) empty[stage].wait(lap - 1);
        full[stage].arrive_expecting(sizeof(Stage));
        load_box(stages[stage].a, a, depth, top, full[stage]);
        load_box(stages[stage].b, b, depth, left, full[stage]);
    }

    // A consumer's turn: it starts this turn's products, and leaves them running. Unless they are
    // the first of their sums, it also waits for those of the turn before, and gives up that stage.
    __device__ void multiply(unsigned turn, unsigned warp, Sums& sums, bool is_first) {
        unsigned stage = turn % STAGES, lap = turn / STAGES;
        Descriptor a = describe(stages[stage].a + warp / 4 * 64 * DEPTH), b = describe(stages[stage].b);
        full[stage].wait(lap);
        begin_products();
        for (unsigned depth = 0; depth < DEPTH; depth += 16) {
            // A descriptor counts its address in pieces.
            wgmma(sums, a + depth / PIECE, b + depth / PIECE, !is_first || depth > 0);
        }
        commit_products();
        wait_for_products<1>();
        if (!is_first) release(turn - 1);
    }

    // Waits for the products of the last turn. The sums can then be read.
    __device__ void finish(unsigned last_turn, Sums& sums) {
        wait_for_products<0>();
        pin(sums);
        release(last_turn);
    }

    __device__ void release(unsigned turn) {
        if (lane_index() == 0) empty[turn % STAGES].arrive();
    }
};
