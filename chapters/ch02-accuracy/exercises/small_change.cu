// Each thread adds up one of n accounts: its opening balance, which is about 30 million, and then
// `days` small payments. The payment of day d is payments[d * n + i].
//
// The payments make no difference to the result. Get within one part in five million.
#include "grid.cuh"

extern "C" __global__ void small_change(float* closing, const float* opening,
                                        const float* payments, size_t n, size_t days) {
    size_t i = global_x();
    if (i >= n) return;
    // TODO: the formula is right, and the order is not.
    float sum = opening[i];
    for (size_t d = 0; d < days; d++) sum += payments[d * n + i];
    closing[i] = sum;
}
