// Gives each of `n` scores a key, such that a radix sort of the keys would rank the scores:
//
// - A higher score has a lower key. The infinities are scores like any other.
// - Equal scores have equal keys, and -0 is equal to +0.
// - All NaNs have one key, which is higher than that of any score.
//
// A key must depend on its own score alone. The launch has a thread for each.
#include "grid.cuh"

extern "C" __global__ void best_first(unsigned* keys, const float* scores, size_t n) {
    // TODO: `__float_as_uint` gives a float's bits.
}
