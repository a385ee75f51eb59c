// A grid-stride loop on a grid that is smaller than its array.
#include "grid.cuh"

// Launch any grid. `visits` gets, for each thread, the number of elements that it handled.
extern "C" __global__ void increment_counting(int* a, size_t n, int b, unsigned* visits) {
    unsigned count = 0;
    for (size_t i : grid_stride_x(n)) {
        a[i] += b;
        count++;
    }
    visits[global_x()] = count;
}
