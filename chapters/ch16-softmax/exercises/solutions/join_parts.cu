// Every part's sum is brought to the row's maximum before it is added, and so is this part's term. The
// search starts from a finite number, so a masked part's factor is exp(-inf) = 0 even in a masked row.
// All lanes read the same summary, which costs one sector. A warp could share the summaries out, too.
#include <float.h>
#include <math.h>

constexpr unsigned PART = 128;

extern "C" __global__ void join_parts(float* terms, const float* maxima, const float* sums,
                                      size_t columns, size_t parts) {
    size_t row = blockIdx.y, c = size_t(blockIdx.x) * PART + threadIdx.x;
    if (c >= columns) return;
    maxima += row * parts, sums += row * parts;

    float max = -FLT_MAX, sum = 0;
    for (size_t p = 0; p < parts; p++) max = fmaxf(max, maxima[p]);
    for (size_t p = 0; p < parts; p++) sum += sums[p] * expf(maxima[p] - max);
    if (sum > 0) terms[row * columns + c] *= expf(maxima[blockIdx.x] - max) / sum;
}
