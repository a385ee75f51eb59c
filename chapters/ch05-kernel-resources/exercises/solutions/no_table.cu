// Squaring gives x, x², x⁴ and x⁸, and the exponent's four bits say which of them to multiply. The
// loop has a fixed length, so the compiler unrolls it, and everything stays in registers.
#include "grid.cuh"

extern "C" __global__ void no_table(float* out, const float* in, const unsigned* exponents,
                                    size_t n) {
    size_t i = global_x();
    if (i >= n) return;
    float power = 1, square = in[i];
    for (unsigned bit = 1; bit < 16; bit *= 2) {
        if (exponents[i] & bit) power *= square;
        square *= square;
    }
    out[i] = power;
}
