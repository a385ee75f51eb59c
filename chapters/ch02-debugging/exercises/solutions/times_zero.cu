// Multiplying by zero discards the value but not the load. That load can fault, and if it finds a
// NaN or an infinity, the product is not even zero. A conditional expression evaluates only the
// side that it chooses.
#include "grid.cuh"

extern "C" __global__ void times_zero(float* out, const float* in, size_t n) {
    size_t i = global_x();
    if (i >= n) return;
    float left = i > 0 ? in[i - 1] : 0;
    float right = i + 1 < n ? in[i + 1] : 0;
    out[i] = left + in[i] + right;
}
