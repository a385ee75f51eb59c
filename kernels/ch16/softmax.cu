// The softmax of each row of a matrix. Launch blocks of BLOCK threads, with a thread, a warp or a
// block for each row. A logit of -inf is masked, and gets a probability of 0.
#include "grid.cuh"
#include "softmax.cuh"

constexpr unsigned BLOCK = 512;

// The formula as it stands, with a thread for each row. It fails on logits that are far from 0.
extern "C" __global__ void softmax_naive(const float* __restrict__ logits, float* __restrict__ out,
                                         size_t rows, size_t columns) {
    size_t row = global_x();
    if (row >= rows) return;
    logits += row * columns, out += row * columns;

    float sum = 0;
    for (size_t c = 0; c < columns; c++) sum += expf(logits[c]);
    for (size_t c = 0; c < columns; c++) out[c] = expf(logits[c]) / sum;
}

// Subtracts the row's maximum first, so that no term exceeds 1.
extern "C" __global__ void softmax_thread(const float* __restrict__ logits, float* __restrict__ out,
                                          size_t rows, size_t columns) {
    size_t row = global_x();
    if (row >= rows) return;
    logits += row * columns, out += row * columns;

    float max = LOWEST, sum = 0;
    for (size_t c = 0; c < columns; c++) max = fmaxf(max, logits[c]);
    for (size_t c = 0; c < columns; c++) sum += expf(logits[c] - max);
    float scale = scale_for(sum);
    for (size_t c = 0; c < columns; c++) out[c] = expf(logits[c] - max) * scale;
}

// A warp shares a row, so its accesses are coalesced.
extern "C" __global__ void softmax_warp(const float* __restrict__ logits, float* __restrict__ out,
                                        size_t rows, size_t columns) {
    size_t row = global_x() / WARP_SIZE, lane = lane_index();
    if (row >= rows) return;  // A warp leaves whole, so no shuffle lacks a lane.
    logits += row * columns, out += row * columns;

    float max = LOWEST, sum = 0;
    for (size_t c = lane; c < columns; c += WARP_SIZE) max = fmaxf(max, logits[c]);
    max = warp_reduce(max, Max<float>());
    for (size_t c = lane; c < columns; c += WARP_SIZE) sum += expf(logits[c] - max);
    float scale = scale_for(warp_reduce(sum, Sum<float>()));
    for (size_t c = lane; c < columns; c += WARP_SIZE) out[c] = expf(logits[c] - max) * scale;
}

// A block shares a row, so fewer rows are under way, and more of each stays in the caches.
extern "C" __global__ void softmax_block(const float* __restrict__ logits, float* __restrict__ out,
                                         size_t rows, size_t columns) {
    size_t row = blockIdx.x, t = threadIdx.x;
    logits += row * columns, out += row * columns;

    float max = LOWEST, sum = 0;
    for (size_t c = t; c < columns; c += BLOCK) max = fmaxf(max, logits[c]);
    max = block_all_reduce(max, Max<float>());
    for (size_t c = t; c < columns; c += BLOCK) sum += expf(logits[c] - max);
    float scale = scale_for(block_all_reduce(sum, Sum<float>()));
    for (size_t c = t; c < columns; c += BLOCK) out[c] = expf(logits[c] - max) * scale;
}

// Finds the maximum and the sum in one pass, and so reads the row twice.
extern "C" __global__ void softmax_online(const float* __restrict__ logits, float* __restrict__ out,
                                          size_t rows, size_t columns) {
    size_t row = blockIdx.x, t = threadIdx.x;
    logits += row * columns, out += row * columns;

    Summary mine;
    for (size_t c = t; c < columns; c += BLOCK) mine.add(logits[c]);
    auto [max, sum] = merge_block(mine);
    float scale = scale_for(sum);
    for (size_t c = t; c < columns; c += BLOCK) out[c] = expf(logits[c] - max) * scale;
}
