// A field has ny rows of nx points. In `next`, make each inner point the mean of its four
// neighbours in `field`, and give each point on the edge the value that it had.
//
// Two-dimensional blocks cover the field.
#include "grid.cuh"

extern "C" __global__ void jacobi_sweep(float* next, const float* field, size_t nx, size_t ny) {
    size_t x = global_x(), y = global_y(), i = y * nx + x;
    // TODO: there are three kinds of thread: outside, on the edge, and inside.
}
