// Each warp has 32 neighbouring elements of `in`, or fewer at the end. Write the largest of them to
// that warp's element of `out`. Values may be negative.
//
// Let the threads pass values to one another with shuffles.
#include "grid.cuh"
#include "warp.cuh"

constexpr int LOWEST = -2147483647 - 1;

extern "C" __global__ void warp_max(int* out, const int* in, size_t n) {
    size_t i = global_x();
    // TODO: start from this thread's element, and combine it with those of the other lanes.
    int largest = LOWEST;
    if (lane_index() == 0 && i < n) out[i / WARP_SIZE] = largest;
}
