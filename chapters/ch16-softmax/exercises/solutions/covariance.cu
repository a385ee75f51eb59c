// The mean of the products and the product of the means were both huge and nearly equal, so their
// difference was mostly rounding. Subtracting the means first leaves small numbers, whose products keep
// their digits. Subtracting the rows' first elements does nearly as well, and needs only one pass.
#include "reduce.cuh"

extern "C" __global__ void covariance(float* out, const float* x, const float* y, size_t columns) {
    x += blockIdx.x * columns, y += blockIdx.x * columns;

    float sum_x = 0, sum_y = 0, products = 0;
    for (size_t c = threadIdx.x; c < columns; c += WARP_SIZE) sum_x += x[c], sum_y += y[c];
    float mean_x = warp_reduce(sum_x, Sum<float>()) / columns;
    float mean_y = warp_reduce(sum_y, Sum<float>()) / columns;
    for (size_t c = threadIdx.x; c < columns; c += WARP_SIZE) {
        products += (x[c] - mean_x) * (y[c] - mean_y);
    }
    products = warp_reduce(products, Sum<float>());
    if (threadIdx.x == 0) out[blockIdx.x] = products / columns;
}
