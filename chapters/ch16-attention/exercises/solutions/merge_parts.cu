// Each part measured its weights against a maximum of its own. Multiplying by exp(its maximum - the
// greatest) brings them all to one measure, and then they can be added. An empty part gets exp(-∞),
// which is 0. With the greatest found first, -∞ is never taken from -∞.
#include <math.h>

constexpr unsigned WIDTH = 64;

extern "C" __global__ void merge_parts(float* out, const float* maxima, const float* totals,
                                       const float* sums, size_t parts) {
    size_t query = blockIdx.x, column = threadIdx.x, first = query * parts;
    float greatest = -INFINITY, total = 0, sum = 0;
    for (size_t p = first; p < first + parts; p++) greatest = fmaxf(greatest, maxima[p]);
    for (size_t p = first; p < first + parts; p++) {
        float correction = expf(maxima[p] - greatest);
        total += correction * totals[p];
        sum += correction * sums[p * WIDTH + column];
    }
    out[query * WIDTH + column] = sum / total;
}
