// A maximum that starts at 0 stays there if every logit is negative, and then all terms may underflow.
// And a term that has underflowed to 0 has lost its logarithm for good. But the logarithm of
// exp(x - max) / sum is x - max - log(sum), and the sum is at least 1.
#include <math.h>

extern "C" __global__ void log_softmax(float* out, const float* logits, size_t rows, size_t columns) {
    size_t row = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    logits += row * columns, out += row * columns;

    float max = -INFINITY, sum = 0;
    for (size_t c = 0; c < columns; c++) max = fmaxf(max, logits[c]);
    for (size_t c = 0; c < columns; c++) sum += expf(logits[c] - max);
    for (size_t c = 0; c < columns; c++) out[c] = logits[c] - max - logf(sum);
}
