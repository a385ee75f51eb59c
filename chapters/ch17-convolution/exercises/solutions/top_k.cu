// A radix select finds the k-th largest number one byte at a time, from the top. A histogram of the
// next byte, among the numbers that agree with the bytes so far, shows in which bin it lies. Fewer
// than k numbers are larger than it, and only those need sorting.

#include <cooperative_groups.h>

#include "grid.cuh"

// With its sign bit flipped, an int sorts rightly as an unsigned number.
__device__ unsigned key(int number) { return number ^ 0x80000000u; }

extern "C" __global__ void top_k(int* top, const int* a, int n, int k, int* scratch) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int *found = scratch, *larger = scratch + 1, *bins = larger + k;

    unsigned kth = 0, known = 0;  // The bytes so far, and a mask of them.
    for (int shift = 24, rank = k; shift >= 0; shift -= 8, bins += 256) {
        for (size_t i : grid_stride_x(n)) {
            if ((key(a[i]) & known) == kth) atomicAdd(&bins[key(a[i]) >> shift & 255], 1);
        }
        grid.sync();  // The histogram is whole before any thread reads it.
        unsigned bin = 255;
        while (bins[bin] < rank) rank -= bins[bin--];
        kth |= bin << shift;
        known |= 255u << shift;
    }
    for (size_t i : grid_stride_x(n)) {
        if (key(a[i]) > kth) larger[atomicAdd(found, 1)] = a[i];
    }
    grid.sync();  // All larger numbers are in before any is placed.

    int i = global_x(), place = 0;
    if (i < *found) {
        for (int j = 0; j < *found; j++) {
            place += larger[j] > larger[i] || (larger[j] == larger[i] && j < i);
        }
        top[place] = larger[i];
    } else if (i < k) {
        top[i] = key(kth);  // Flipping the bit again gives the number back.
    }
}
