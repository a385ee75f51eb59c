// The covariance of two rows says whether they rise and fall together. It is the mean of
// (x - the mean of x) * (y - the mean of y). A block of one warp takes each pair of rows.
//
// This kernel multiplies that out, which is sound algebra. Yet on readings such as air pressures, which
// vary a little round a large value, it gives nonsense. Mend it.
#include "reduce.cuh"

extern "C" __global__ void covariance(float* out, const float* x, const float* y, size_t columns) {
    x += blockIdx.x * columns, y += blockIdx.x * columns;

    float sum_x = 0, sum_y = 0, products = 0;
    for (size_t c = threadIdx.x; c < columns; c += WARP_SIZE) {
        sum_x += x[c], sum_y += y[c], products += x[c] * y[c];
    }
    float mean_x = warp_reduce(sum_x, Sum<float>()) / columns;
    float mean_y = warp_reduce(sum_y, Sum<float>()) / columns;
    products = warp_reduce(products, Sum<float>());
    // TODO: how large are the two sides of this subtraction, and how large is the result?
    if (threadIdx.x == 0) out[blockIdx.x] = products / columns - mean_x * mean_y;
}
