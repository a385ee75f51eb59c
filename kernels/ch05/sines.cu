// Some arithmetic to overlap with transfers.
#include "grid.cuh"

// Launch enough threads to cover n elements. Each x becomes sin x + sin 2x + sin 3x + sin 4x.
extern "C" __global__ void sum_of_sines(double* a, size_t n) {
    size_t i = global_x();
    if (i >= n) return;
    double x = a[i], sum = 0;
    for (int k = 1; k <= 4; k++) sum += sin(k * x);
    a[i] = sum;
}
