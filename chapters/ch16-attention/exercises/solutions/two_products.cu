// A lane's pair of sums is in the same row and columns as its pair of a factor. So `pack` turns the four
// quarters of S into the four registers of a left factor. `mma` multiplies by the transpose of its
// right factor, whose pairs lie in the same way, so the very same registers serve for that too.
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

    unsigned of_s[4] = {pack(s[0][0], s[0][1]), pack(s[0][2], s[0][3]),
                        pack(s[1][0], s[1][1]), pack(s[1][2], s[1][3])};
    multiply(result, of_s, of_s);

    for (unsigned i = 0; i < 8; i++) {
        out[(row + i / 2 % 2 * 8) * 16 + i / 4 * 8 + 2 * pair + i % 2] = result[i / 4][i % 4];
    }
}
