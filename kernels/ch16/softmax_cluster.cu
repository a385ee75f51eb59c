// nvrtc: -arch=compute_90
// The softmax of long rows, each held in the registers of a cluster. Launch BLOCKS blocks of BLOCK
// threads for each row. A row may have BLOCKS * BLOCK * QUADS * QUAD - LINE columns.
#include <cooperative_groups.h>

#include "quad.cuh"
#include "softmax.cuh"

namespace cg = cooperative_groups;

constexpr int BLOCKS = 8;  // The largest cluster that every GPU with clusters allows.
constexpr int BLOCK = 256;
constexpr int QUADS = 7;                       // What one thread holds.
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

// Every thread of the cluster calls this, and each gets the summary of all their logits.
__device__ Summary merge_cluster(Summary part) {
    __shared__ float max, sum;
    cg::cluster_group cluster = cg::this_cluster();
    part = merge_block(part);
    if (threadIdx.x == 0) max = part.max, sum = part.sum;
    cluster.sync();  // Every block has stored its summary.

    Summary theirs;
    if (unsigned rank = lane_index(); rank < BLOCKS) {
        theirs = {*cluster.map_shared_rank(&max, rank), *cluster.map_shared_rank(&sum, rank)};
    }
    cluster.sync();  // No block ends while another still reads its shared memory.
    return merge_warp(theirs);
}

extern "C" __global__ void __cluster_dims__(BLOCKS, 1, 1)
softmax_cluster(const float* __restrict__ logits, float* __restrict__ out, size_t rows,
                size_t columns) {
    size_t start = blockIdx.x / BLOCKS * columns;
    logits += start, out += start;
    // The first thread begins at the cache line in which the row starts, so every quad is aligned.
    int first = cg::this_cluster().thread_rank() * QUAD - start % LINE;

    Quad held[QUADS];
#pragma unroll
    for (int k = 0; k < QUADS; k++) held[k] = load_quad(logits, first + k * STRIDE, columns);

    Summary mine;
    for (Quad& quad : held) {
        for (float logit : quad.elements) mine.max = fmaxf(mine.max, logit);
    }
    for (Quad& quad : held) {
        for (float& value : quad.elements) mine.sum += value = expf(value - mine.max);
    }

    // The terms were measured from this thread's maximum, and one factor mends them all.
    auto [max, sum] = merge_cluster(mine);
    float scale = expf(mine.max - max) * scale_for(sum);
#pragma unroll
    for (int k = 0; k < QUADS; k++) {
        for (float& term : held[k].elements) term *= scale;
        store_quad(out, first + k * STRIDE, columns, held[k]);
    }
}
