// The two loops of the porting examples. Launch any grid.
#include "grid.cuh"

extern "C" __global__ void count_from_2(float* a, size_t n) {
    for (size_t i : grid_stride_x(n)) a[i] = i + 2;
}

extern "C" __global__ void add_1(const float* a, float* b, size_t n) {
    for (size_t i : grid_stride_x(n)) b[i] = a[i] + 1;
}
