// For a falling order, it is the positive numbers whose bits run the wrong way, so theirs are flipped.
// A negative number's bits already rise as it falls, and its sign bit puts it after all the others. The
// highest key is free for NaN, since -infinity is only 0xff800000.
#include "grid.cuh"

extern "C" __global__ void best_first(unsigned* keys, const float* scores, size_t n) {
    size_t i = global_x();
    if (i >= n) return;
    float score = scores[i];
    unsigned bits = score == 0 ? 0 : __float_as_uint(score);
    unsigned key = bits >> 31 ? bits : bits ^ 0x7fffffff;
    keys[i] = isnan(score) ? 0xffffffff : key;
}
