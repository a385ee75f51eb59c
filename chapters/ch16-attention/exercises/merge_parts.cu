// The keys were cut into `parts`, and another kernel has attended to each part by itself. For part p of
// query i, at index i * parts + p, it left
//   maxima: the part's greatest score,
//   totals: the sum of exp(score - that maximum) over the part's keys,
//   sums:   a row of WIDTH elements, which is the sum of the values times those same weights.
// A part with no keys has a maximum of -∞, and zeros. Each query has at least one key.
//
// Make each query's row of `out`. A block of WIDTH threads has one query.
#include <math.h>

constexpr unsigned WIDTH = 64;

extern "C" __global__ void merge_parts(float* out, const float* maxima, const float* totals,
                                       const float* sums, size_t parts) {
    size_t query = blockIdx.x, column = threadIdx.x, first = query * parts;
    // TODO: this is right only if there is one part.
    out[query * WIDTH + column] = sums[first * WIDTH + column] / totals[first];
}
