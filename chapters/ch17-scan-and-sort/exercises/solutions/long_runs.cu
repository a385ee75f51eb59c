// A thread keeps a private histogram of just one bin, in two registers: the value that it saw last,
// and how often. It hands that on when the value changes, and once more at the end.
#include "grid.cuh"
#include "warp.cuh"

constexpr unsigned PER_THREAD = 16;

extern "C" __global__ void long_runs(unsigned* bins, const unsigned* in, size_t n) {
    size_t first = global_x() * PER_THREAD;
    if (first >= n) return;
    unsigned value = in[first], count = 0;
    for (size_t i = first; i < first + PER_THREAD && i < n; i++) {
        unsigned next = in[i];
        if (next != value) {
            atomicAdd(&bins[value], count);
            value = next;
            count = 0;
        }
        count++;
    }
    atomicAdd(&bins[value], count);
}
