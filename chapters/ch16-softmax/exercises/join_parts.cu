// With no clusters, two launches can share a row among blocks. The first has cut each row into parts of
// PART columns, of which the last may be short. For part p of row r it has left:
//
//   maxima[r * parts + p]   the greatest logit of the part, which is -inf if all are masked
//   terms[r * columns + c]  exp(logit - that maximum) for each of its columns, or 0 if masked
//   sums[r * parts + p]     the sum of those terms
//
// Write the second launch, which turns `terms` into the softmax of each whole row, in place. A wholly
// masked row stays zeros. Block (p, r) has PART threads, and there may be any number of parts.
#include <float.h>
#include <math.h>

constexpr unsigned PART = 128;

extern "C" __global__ void join_parts(float* terms, const float* maxima, const float* sums,
                                      size_t columns, size_t parts) {
    // TODO: by what must the terms of part `blockIdx.x` be multiplied?
}
