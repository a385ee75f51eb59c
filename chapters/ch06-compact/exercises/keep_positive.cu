// Copy the positive elements of `in` to `kept`, in order and with no gaps.
//
// Earlier kernels have counted and scanned: starts[w] is the number of positive elements before
// warp w of the grid. What remains is each element's place within its warp.
#include "grid.cuh"
#include "warp.cuh"

extern "C" __global__ void keep_positive(int* kept, const int* in, const unsigned* starts,
                                         size_t n) {
    size_t i = global_x(), warp = i / WARP_SIZE;
    bool keep = i < n && in[i] > 0;
    // TODO: count the lanes before this one that keep their element, and store.
}
