// out[i] is the sum of in[i] to in[i + 15], for i below n. `in` has n + 15 elements, and blocks
// have BLOCK threads.
//
// Each element is loaded by sixteen threads. Bring the kernel under the budget of sectors.
#include "grid.cuh"

constexpr unsigned BLOCK = 128, WINDOW = 16;

extern "C" __global__ void window_sums(int* out, const int* in, size_t n) {
    // TODO: stage what this block needs in shared memory.
    size_t i = global_x();
    if (i >= n) return;
    int sum = 0;
    for (unsigned k = 0; k < WINDOW; k++) sum += in[i + k];
    out[i] = sum;
}
