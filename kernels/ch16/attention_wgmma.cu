// Attention with the TMA and `wgmma`. Block b does the jobs from `starts[b]` up to
// `starts[b + 1]`. Launch THREADS threads, with a `Pipeline` of dynamic shared memory. The maps of Q, K
// and V have boxes of TILE rows, and that of the output has boxes of 16.
// nvrtc: -arch=compute_90a
#include "attention_pipeline.cuh"

// Starts Q Kᵀ for this warpgroup's 64 queries, as one batch. They could be kept in registers, but CUDA
// 13.0's assembler then gives those same registers to the weights in `attend_in_order`.
__device__ inline void start_scores(float (&scores)[TILE / 8][4], const Tile& queries, const Tile& keys) {
    Descriptor a = describe(queries.boxes[0][64 * warpgroup_index()]), b = describe(keys.boxes[0][0]);
    begin_products();
#pragma unroll
    for (unsigned column = 0; column < WIDTH; column += 16) {
        unsigned pieces = (column / BOX * TILE * BOX + column % BOX) / 8;  // A descriptor counts these.
        wgmma(scores, a + pieces, b + pieces, column > 0);
    }
    commit_products();
}

// Starts to add the weighted values to the sums, as one batch.
__device__ inline void start_blend(float (&sums)[WIDTH / 8][4], const unsigned (&weights)[TILE / 16][4],
                                   const Tile& values) {
    Descriptor b = describe_rows(values.boxes[0][0], sizeof values.boxes[0]);
    begin_products();
#pragma unroll
    for (unsigned key = 0; key < TILE; key += 16) wgmma(sums, weights[key / 16], b + key * BOX / 8);
    commit_products();
}

// A consumer's work, with each product waited for as soon as it is started.
__device__ inline void attend_in_order(Pipeline& pipeline, const TensorMap& out, const Job* jobs,
                                       unsigned count) {
    for (unsigned j = 0, n = 0; j < count; j++) {
        Job job = jobs[j];
        const Tile& queries = pipeline.queries.take(j);
        RunningSoftmax softmax;
        float scores[TILE / 8][4], sums[WIDTH / 8][4] = {};
        unsigned weights[TILE / 16][4];

        for (unsigned step = 0; step <= job.tile; step++, n++) {
            start_scores(scores, queries, pipeline.keys.take(n));
            wait_for_products<0>();
            pin(scores);
            pipeline.keys.release(n);

            if (step == 0) mask(scores, 16 * warp_index());
            softmax.weigh(scores);
            softmax.correct(sums);
            to_factor(weights, scores);

            start_blend(sums, weights, pipeline.values.take(n));
            wait_for_products<0>();
            pin(sums);
            pipeline.values.release(n);
        }
        pipeline.queries.release(j);
        store_results(pipeline.results, out, job, sums, softmax);
    }
}

// The same, but one tile's softmax starts while the tile before it is still being blended.
__device__ inline void attend_overlapped(Pipeline& pipeline, const TensorMap& out, const Job* jobs,
                                         unsigned count) {
    for (unsigned j = 0, n = 0; j < count; j++, n++) {
        Job job = jobs[j];
        const Tile& queries = pipeline.queries.take(j);
        RunningSoftmax softmax;
        float scores[TILE / 8][4], sums[WIDTH / 8][4] = {};
        unsigned weights[TILE / 16][4];

        // The diagonal tile comes first, so the loop needs no mask.
        start_scores(scores, queries, pipeline.keys.take(n));
        wait_for_products<0>();
        pin(scores);
        pipeline.keys.release(n);
        mask(scores, 16 * warp_index());
        softmax.weigh(scores);
        to_factor(weights, scores);

        for (unsigned step = 0; step < job.tile; step++, n++) {
            const Tile &keys = pipeline.keys.take(n + 1), &values = pipeline.values.take(n);
            start_scores(scores, queries, keys);
            start_blend(sums, weights, values);

            wait_for_products<1>();  // The scores are made, and the blend goes on.
            pin(scores);
            pipeline.keys.release(n + 1);
            softmax.weigh(scores);

            wait_for_products<0>();  // Only now may the sums and the weights change.
            pin(sums);
            pipeline.values.release(n);
            softmax.correct(sums);
            to_factor(weights, scores);
        }
        pipeline.queries.release(j);

        start_blend(sums, weights, pipeline.values.take(n));
        wait_for_products<0>();
        pin(sums);
        pipeline.values.release(n);
        store_results(pipeline.results, out, job, sums, softmax);
    }
}

// Gives each warpgroup its part. The consumers get the registers that the producer does not need.
__device__ inline void attend(const TensorMap& q, const TensorMap& k, const TensorMap& v,
                              const TensorMap& out, const Job* jobs, const unsigned* starts,
                              bool overlaps) {
    Pipeline& pipeline = set_up_pipeline();
    unsigned first = starts[blockIdx.x], count = starts[blockIdx.x + 1] - first;
    if (warpgroup_index() == CONSUMERS / WARPGROUP) {
        give_up_registers<24>();
        if (threadIdx.x == CONSUMERS) load_tiles(pipeline, q, k, v, jobs + first, count);
    } else {
        claim_registers<240>();
        if (overlaps) attend_overlapped(pipeline, out, jobs + first, count);
        else attend_in_order(pipeline, out, jobs + first, count);
        wait_for_stores<0>();  // Shared memory has to outlast the copies from it.
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
attention_wgmma(const __grid_constant__ TensorMap q, const __grid_constant__ TensorMap k,
                const __grid_constant__ TensorMap v, const __grid_constant__ TensorMap out,
                const Job* __restrict__ jobs, const unsigned* __restrict__ starts) {
    attend(q, k, v, out, jobs, starts, false);
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
attention_overlapped(const __grid_constant__ TensorMap q, const __grid_constant__ TensorMap k,
                     const __grid_constant__ TensorMap v, const __grid_constant__ TensorMap out,
                     const Job* __restrict__ jobs, const unsigned* __restrict__ starts) {
    attend(q, k, v, out, jobs, starts, true);
}
