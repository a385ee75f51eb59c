// One level of a tree sum.
#include "grid.cuh"

// Adds the elements from `kept` up to n onto the first ones, so that the first `kept` elements have
// the sum that all n had. Launch a thread for each of the n - kept, which must not exceed `kept`.
extern "C" __global__ void fold(float* a, size_t n, size_t kept) {
    size_t i = global_x();
    if (kept + i < n) a[i] += a[kept + i];
}
