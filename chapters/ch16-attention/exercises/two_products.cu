// A and B are 16 × 16 matrices of bf16, and each `unsigned` holds two neighbours in a row. One warp
// makes S = A Bᵀ with `mma`.
//
// Make `out` S Sᵀ instead, with S rounded to the nearest bf16. S must stay in each lane's own
// registers: use no shuffle and no memory for it.
// nvrtc: -arch=compute_80
#include "bf16.cuh"
#include "mma.cuh"

// Adds X Yᵀ to the left and right halves of a 16 × 16 result. The registers of X and of Y are their top
// left, bottom left, top right and bottom right quarters.
__device__ void multiply(float (&sums)[2][4], const unsigned (&x)[4], const unsigned (&y)[4]) {
    mma(sums[0], x, y[0], y[2]);
    mma(sums[1], x, y[1], y[3]);
}

extern "C" __global__ void two_products(float* out, const unsigned* a, const unsigned* b) {
    unsigned row = threadIdx.x / 4, pair = threadIdx.x % 4, of_a[4], of_b[4];
    for (unsigned i = 0; i < 4; i++) {
        unsigned index = (row + i % 2 * 8) * 8 + pair + i / 2 * 4;
        of_a[i] = a[index], of_b[i] = b[index];
    }
    float s[2][4] = {}, result[2][4] = {};
    multiply(s, of_a, of_b);

    // TODO: make `result` from `s`. See bf16.cuh.

    for (unsigned i = 0; i < 8; i++) {
        out[(row + i / 2 % 2 * 8) * 16 + i / 4 * 8 + 2 * pair + i % 2] = result[i / 4][i % 4];
    }
}
