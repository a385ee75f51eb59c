// nvrtc: -arch=compute_90
// The softmax of long rows, each held in the registers of a cluster. Launch BLOCKS blocks of BLOCK
// threads for each row. A row may have BLOCKS * BLOCK * QUADS * QUAD - LINE columns.
#include <cooperative_groups.h>

#include "quad.cuh"
#include "softmax.cuh"

namespace cg = cooperative_groups;

constexpr int BLOCKS = 8;  // The largest cluster that every GPU with clusters allows.
constexpr int BLOCK = 128;
constexpr int QUADS = 13;                      // What one thread holds.
constexpr int STRIDE = BLOCKS * BLOCK * QUAD;  // The columns from one of its quads to the next.
constexpr int LINE = 32;                       // The floats in a cache line.

// The quad from column `c` on, whose address must be aligned. What is outside the row is masked.
__device__ Quad load_quad(const float* row, int c, int columns) {
    if (c >= 0 && c + QUAD <= columns) return *reinterpret_cast<const Quad*>(row + c);
    Quad quad;
    for (int i = 0; i < QUAD; i++) quad[i] = c + i >= 0 && c + i < columns ? row[c + i] : -INFINITY;
    return quad;
}

// The reverse. What is outside the row is dropped.
__device__ void store_quad(float* row, int c, int columns, Quad quad) {
    if (c >= 0 && c + QUAD <= columns) {
        *reinterpret_cast<Quad*>(row + c) = quad;
        return;
    }
    for (int i = 0; i < QUAD; i++) {
        if (c + i >= 0 && c + i < columns) row[c + i] = quad[i];
    }
}

// Every thread of the cluster calls this, once all its blocks have started. Each gets the summary of
// all their logits.
__device__ Summary merge_cluster(cg::cluster_group cluster, Summary part) {
    static_assert(BLOCKS * BLOCK / WARP_SIZE == WARP_SIZE, "the cluster has a warp for each lane");
    __shared__ float maxima[WARP_SIZE], sums[WARP_SIZE];
    unsigned lane = lane_index(), warp = cluster.thread_rank() / WARP_SIZE;

    part = merge_warp(part);
    if (lane < BLOCKS) {  // Lane b tells block b.
        cluster.map_shared_rank(maxima, lane)[warp] = part.max;
        cluster.map_shared_rank(sums, lane)[warp] = part.sum;
    }
    cluster.sync();  // Every warp has told every block.
    return merge_warp({maxima[lane], sums[lane]});
}

extern "C" __global__ void __cluster_dims__(BLOCKS, 1, 1)
softmax_cluster(const float* __restrict__ logits, float* __restrict__ out, size_t rows,
                size_t columns) {
    cg::cluster_group cluster = cg::this_cluster();
    cluster.barrier_arrive();  // This block has started.

    size_t start = blockIdx.x / BLOCKS * columns;
    logits += start, out += start;
    // The first thread begins at the cache line in which the row starts, so every quad is aligned.
    int first = cluster.thread_rank() * QUAD - start % LINE;

    Quad held[QUADS];
#pragma unroll
    for (int k = 0; k < QUADS; k++) held[k] = load_quad(logits, first + k * STRIDE, columns);

    Summary mine;
#pragma unroll
    for (Quad& quad : held) {
        for (float logit : quad.elements) mine.max = fmaxf(mine.max, logit);
    }
#pragma unroll
    for (Quad& quad : held) {
        for (float& value : quad.elements) {
            value = expf(value - mine.max);
            mine.sum += value;
        }
    }

    cluster.barrier_wait();  // All blocks have started, so their shared memory exists.
    auto [max, sum] = merge_cluster(cluster, mine);

    // The terms were measured from this thread's maximum, and one factor mends them all.
    float scale = expf(mine.max - max) * scale_for(sum);
#pragma unroll
    for (int k = 0; k < QUADS; k++) {
        for (float& term : held[k].elements) term *= scale;
        store_quad(out, first + k * STRIDE, columns, held[k]);
    }
}
