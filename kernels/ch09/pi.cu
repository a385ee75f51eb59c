// Counts the points that lie in the unit circle, with the workbook's general reduction.
#include "circle.cuh"
#include "reduce.cuh"

// Launch any grid of whole warps. `partials` receives one count for each block.
template <typename Real>
__device__ void count_inside(const Real* x, const Real* y, size_t n, unsigned* partials) {
    reduce_to_partials(partials, n, Sum<unsigned>{}, [=](size_t i) { return is_inside(x[i], y[i]); });
}

extern "C" __global__ void count_inside_f32(const float* x, const float* y, size_t n,
                                            unsigned* partials) {
    count_inside(x, y, n, partials);
}
extern "C" __global__ void count_inside_f64(const double* x, const double* y, size_t n,
                                            unsigned* partials) {
    count_inside(x, y, n, partials);
}
