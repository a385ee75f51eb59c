// A value that the host sets and every thread reads.
#include "grid.cuh"

// There is one for each loaded module, and it keeps its value between launches.
__constant__ int addend;

// Launch enough threads to cover n elements.
extern "C" __global__ void add_constant(int* a, size_t n) {
    size_t i = global_x();
    if (i < n) a[i] += addend;
}
