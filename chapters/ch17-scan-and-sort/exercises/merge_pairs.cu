// Merges the sorted arrays `a` and `b`, which may repeat keys, into `out`. `from` says where each key
// of `out` came from: i for a[i], and a_len + j for b[j]. The merge is stable, so among equal keys
// `from` rises.
//
//     a  1 4 4      b  2 4      out  1 2 4 4 4      from  0 3 1 2 4
//
// The launch has a thread for each key. No thread may take more than 100 steps.
#include "grid.cuh"

extern "C" __global__ void merge_pairs(int* out, unsigned* from, const int* a, unsigned a_len,
                                       const int* b, unsigned b_len) {
    // TODO
}
