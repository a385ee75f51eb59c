// The two reductions stop at the row's length, so the rubbish is never read. Multiplying it by 0 would
// not do, since it may be NaN. A lane with no logit still joins the shuffles, and brings the identity.
// In an empty row the sum is 0, but nothing is divided by it.
#include <math.h>

#include "reduce.cuh"

extern "C" __global__ void short_rows(float* out, const float* logits, const unsigned* lengths,
                                      size_t rows, size_t columns) {
    size_t row = (size_t(blockIdx.x) * blockDim.x + threadIdx.x) / WARP_SIZE, lane = lane_index();
    if (row >= rows) return;
    logits += row * columns, out += row * columns;
    size_t length = lengths[row];

    float max = -INFINITY, sum = 0;
    for (size_t c = lane; c < length; c += WARP_SIZE) max = fmaxf(max, logits[c]);
    max = warp_reduce(max, Max<float>());
    for (size_t c = lane; c < length; c += WARP_SIZE) sum += expf(logits[c] - max);
    sum = warp_reduce(sum, Sum<float>());
    for (size_t c = lane; c < columns; c += WARP_SIZE) {
        out[c] = c < length ? expf(logits[c] - max) / sum : 0;
    }
}
