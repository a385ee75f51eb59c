// Each launch adds `samples` random shades to each pixel's sum. states[i] is the state of pixel i's
// own generator.
//
// One launch of 64 samples gives a smooth picture. Sixteen launches of 4 should give the same, but
// it is as noisy as the first of them alone.
#include "grid.cuh"

// Steps a generator, and gives a number from 0 up to 1.
__device__ float uniform(unsigned& state) {
    state = state * 1664525 + 1013904223;
    return (state >> 8) / 16777216.0f;
}

extern "C" __global__ void more_samples(float* sums, unsigned* states, size_t n, unsigned samples) {
    size_t i = global_x();
    if (i >= n) return;
    // TODO: what does the next launch find in `states`?
    unsigned state = states[i];
    float sum = 0;
    for (unsigned k = 0; k < samples; k++) sum += uniform(state);
    sums[i] += sum;
}
