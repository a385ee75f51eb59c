// nvrtc: -arch=compute_80
// The softmax of long rows, each held in shared memory. Launch a block of BLOCK threads for each row,
// with a float of dynamic shared memory for each column.
#include <cuda_pipeline.h>

#include "softmax.cuh"

constexpr unsigned BLOCK = 1024;

// A thread uses only the floats that it copied itself, so they need no barrier.
extern "C" __global__ void softmax_shared(const float* __restrict__ logits, float* __restrict__ out,
                                          size_t rows, size_t columns) {
    extern __shared__ float held[];
    logits += blockIdx.x * columns, out += blockIdx.x * columns;
    unsigned t = threadIdx.x, n = columns;

    for (unsigned c = t; c < n; c += BLOCK) __pipeline_memcpy_async(&held[c], &logits[c], sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);

    float max = LOWEST, sum = 0;
    for (unsigned c = t; c < n; c += BLOCK) max = fmaxf(max, held[c]);
    max = block_all_reduce(max, Max<float>());
    for (unsigned c = t; c < n; c += BLOCK) {
        held[c] = expf(held[c] - max);
        sum += held[c];
    }
    float scale = scale_for(block_all_reduce(sum, Sum<float>()));
    for (unsigned c = t; c < n; c += BLOCK) out[c] = held[c] * scale;
}
