// Programs often want the logarithm of each probability, because an ordinary float can hold that even
// when the probability itself is too small for one. A thread takes each row. The logits are finite,
// and may be thousands from 0 and from each other.
//
// This kernel is right on gentle rows, and gives infinities and NaNs on others. It has two mistakes.
#include <math.h>

extern "C" __global__ void log_softmax(float* out, const float* logits, size_t rows, size_t columns) {
    size_t row = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    logits += row * columns, out += row * columns;

    // TODO: follow the rows [-1000, -1001] and [0, -1000] through these lines.
    float max = 0, sum = 0;
    for (size_t c = 0; c < columns; c++) max = fmaxf(max, logits[c]);
    for (size_t c = 0; c < columns; c++) sum += expf(logits[c] - max);
    for (size_t c = 0; c < columns; c++) out[c] = logf(expf(logits[c] - max) / sum);
}
