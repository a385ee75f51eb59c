// A mode's stride is the product of the extents before it in that tensor. Modes that appear in the
// output choose the thread, and the one that does not is summed over. A transpose is thus only
// another order of labels.
#include "grid.cuh"

extern "C" __global__ void contract(float* c, const float* a, const float* b,
                                    size_t ni, size_t nj, size_t nm, size_t nk) {
    size_t element = global_x();
    if (element >= ni * nj * nm) return;
    size_t i = element % ni, j = element / ni % nj, m = element / ni / nj;
    float sum = 0;
    for (size_t k = 0; k < nk; k++) sum += a[k + nk * (i + ni * m)] * b[j + nj * k];
    c[element] = sum;
}
