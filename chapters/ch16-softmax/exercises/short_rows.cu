// Sentences differ in length, so a matrix with one in each row is filled up with rubbish. Only the
// first `lengths[row]` logits of a row count. They are finite, and may be far from 0. There may be none.
//
// Store their softmax, and zeros in the rest of the row. There is a warp for each row, and perhaps some
// to spare. Its lanes must share the work.
#include <math.h>

#include "reduce.cuh"

extern "C" __global__ void short_rows(float* out, const float* logits, const unsigned* lengths,
                                      size_t rows, size_t columns) {
    // TODO: find this warp's row. `warp_reduce(value, Max<float>())` and `Sum<float>()` may help.
}
