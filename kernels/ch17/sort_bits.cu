// One pass of a radix sort whose digits are single bits. Launch a thread for each value.
#include "grid.cuh"
#include "sort_key.cuh"

extern "C" __global__ void mark_zeros(const float* in, unsigned n, unsigned bit, unsigned* marks) {
    size_t i = global_x();
    if (i < n) marks[i] = (to_key(in[i]) >> bit & 1) == 0;
}

// `zeros` is the inclusive scan of the marks. The zeros go first and the ones after them, each in
// the order in which they came.
extern "C" __global__ void split(const float* in, unsigned n, unsigned bit, const unsigned* zeros,
                                 float* out) {
    size_t i = global_x();
    if (i >= n) return;
    bool is_zero = (to_key(in[i]) >> bit & 1) == 0;
    unsigned ones_before = i - zeros[i];
    out[is_zero ? zeros[i] - 1 : zeros[n - 1] + ones_before] = in[i];
}
