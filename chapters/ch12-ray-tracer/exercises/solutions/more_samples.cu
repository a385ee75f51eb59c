// Working on a copy of the state in a register is right, and much faster than going to memory for
// each number. But the copy has to go back, or the next launch draws the same numbers again, and
// repeated samples average nothing out.
#include "grid.cuh"

// Steps a generator, and gives a number from 0 up to 1.
__device__ float uniform(unsigned& state) {
    state = state * 1664525 + 1013904223;
    return (state >> 8) / 16777216.0f;
}

extern "C" __global__ void more_samples(float* sums, unsigned* states, size_t n, unsigned samples) {
    size_t i = global_x();
    if (i >= n) return;
    unsigned state = states[i];
    float sum = 0;
    for (unsigned k = 0; k < samples; k++) sum += uniform(state);
    sums[i] += sum;
    states[i] = state;
}
