// A trip goes from one of m towns to one of n others, with a change at one of k stations.
// a[i * k + p] is the fare from town i to station p, and b[p * n + j] is the fare from there to
// town j. A fare is INFINITY if there is no such train. Put the cost of the cheapest trip from i to
// j in c[i * n + j].
//
// Each block of TILE x TILE threads has one tile of `c`. The budget of sectors calls for shared
// tiles.
#include <math.h>

constexpr unsigned TILE = 16;

extern "C" __global__ void cheapest_trips(const float* a, const float* b, float* c,
                                          size_t m, size_t n, size_t k) {
    size_t x = threadIdx.x, y = threadIdx.y;
    size_t row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    // TODO: go through the stations TILE at a time. `fminf` gives the lesser of two floats.
}
