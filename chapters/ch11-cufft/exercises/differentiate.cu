// `waves` is the complex transform of n samples over a length of 2π, as cuFFT leaves it. Make it
// the transform of the derivative, by multiplying each element by i k.
//
// The wavenumbers k run 0, 1, 2, ... and then through the negative ones up to -1. If n is even, the
// wave in the very middle has no sign, and must become 0. A float2 has the real part in x and the
// imaginary part in y.
#include "grid.cuh"

extern "C" __global__ void differentiate(float2* waves, size_t n) {
    size_t j = global_x();
    if (j >= n) return;
    // TODO: find this element's wavenumber, and multiply.
}
