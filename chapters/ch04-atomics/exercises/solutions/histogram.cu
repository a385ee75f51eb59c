// `++` is a load, an addition and a store. Threads that load the same old count all store the same
// new one. atomicAdd makes the three one step that no other thread can come between.
#include "grid.cuh"

extern "C" __global__ void histogram(unsigned* bins, const unsigned* in, size_t n) {
    size_t i = global_x();
    if (i < n) atomicAdd(&bins[in[i] % 10], 1);
}
