// How tiles come into a block and leave it. One producer thread loads Q, K and V with the TMA.
// Two consumer warpgroups each have 64 of a tile's queries, and store their own results.
#pragma once
#include "attention_instructions.cuh"
#include "fragment_softmax.cuh"

constexpr unsigned TILE = 128;  // The queries of a job, and the keys of a step.
constexpr unsigned BOX = 64;    // The columns of a box, which are as many as the swizzle allows.
constexpr unsigned CONSUMERS = 2 * WARPGROUP, THREADS = CONSUMERS + WARPGROUP;

// One tile of the output. It needs the tiles of keys from its own number down to 0.
struct Job {
    unsigned head, tile;
};

struct alignas(1024) Tile {
    bf16 boxes[WIDTH / BOX][TILE][BOX];
};

// The tiles that pass through a ring are numbered from 0, and tile n lies in stage n % STAGES.
template <unsigned STAGES> struct Ring {
    Tile stages[STAGES];
    Mbarrier full[STAGES], empty[STAGES];

    __device__ void init() {
        for (unsigned stage = 0; stage < STAGES; stage++) {
            full[stage].init(1);
            empty[stage].init(CONSUMERS / WARP_SIZE);
        }
    }

    // The producer starts to load tile n, once the stage is free.
    __device__ void fill(unsigned n, const TensorMap& map, unsigned head, unsigned row) {
        unsigned stage = n % STAGES;
        if (n >= STAGES) empty[stage].wait(n / STAGES - 1);
        full[stage].arrive_expecting(sizeof(Tile));
        for (unsigned box = 0; box < WIDTH / BOX; box++) {
            load_box(stages[stage].boxes[box], map, box * BOX, row, head, full[stage]);
        }
    }

    // A consumer waits for tile n.
    __device__ const Tile& take(unsigned n) {
        full[n % STAGES].wait(n / STAGES);
        return stages[n % STAGES];
    }

    // A consumer's warp is done with it.
    __device__ void release(unsigned n) {
        if (lane_index() == 0) empty[n % STAGES].arrive();
    }
};

// A block's shared memory, which is 195 KiB.
struct Pipeline {
    Ring<1> queries;
    Ring<2> keys, values;
    Tile results;
};

// All threads call this first.
__device__ inline Pipeline& set_up_pipeline() {
    extern __shared__ Pipeline shared[];
    if (threadIdx.x == 0) shared->queries.init(), shared->keys.init(), shared->values.init();
    __syncthreads();  // The barriers are set up before any thread uses them.
    return *shared;
}

// The producer's whole work.
__device__ inline void load_tiles(Pipeline& pipeline, const TensorMap& q, const TensorMap& k,
                                  const TensorMap& v, const Job* jobs, unsigned count) {
    for (unsigned j = 0, n = 0; j < count; j++) {
        Job job = jobs[j];
        pipeline.queries.fill(j, q, job.head, job.tile * TILE);
#pragma unroll 1
        for (int tile = job.tile; tile >= 0; tile--, n++) {
            pipeline.keys.fill(n, k, job.head, tile * TILE);
            pipeline.values.fill(n, v, job.head, tile * TILE);
        }
    }
}

// A warp divides its 16 rows of sums by their totals, and leaves them for the TMA to store.
__device__ inline void store_results(Tile& results, const TensorMap& out, Job job,
                                     const float (&sums)[WIDTH / 8][4], const RunningSoftmax& softmax) {
    unsigned top = 16 * warp_index(), row = top + lane_index() % 16;
    float share[2] = {softmax.reciprocal(0), softmax.reciprocal(1)};
    wait_for_stores<0>();
    __syncwarp();  // The last job's rows have left before any lane overwrites them.
#pragma unroll
    for (unsigned i = 0; i < WIDTH / 16; i++) {
        unsigned pairs[4];
        for (unsigned p = 0; p < 4; p++) {
            const float* pair = &sums[2 * i + p / 2][2 * (p % 2)];
            pairs[p] = pack(pair[0] * share[p % 2], pair[1] * share[p % 2]);
        }
        unsigned column = 16 * i + lane_index() / 16 * 8, swizzled = column % BOX ^ row % 8 * 8;
        store_matrices(&results.boxes[column / BOX][row][swizzled], pairs);
    }
    proxy_fence();
    __syncwarp();  // All lanes' rows are there before the copy starts.
    if (lane_index() != 0) return;
    for (unsigned box = 0; box < WIDTH / BOX; box++) {
        store_box(out, box * BOX, job.tile * TILE + top, job.head, results.boxes[box][top]);
    }
}
