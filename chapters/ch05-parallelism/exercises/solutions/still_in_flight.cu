// A barrier waits for threads, not for the copies that they have started. Each thread waits for its
// own copy, and the barrier after that tells it that the others have waited for theirs.

// nvrtc: -arch=compute_80
#include <cuda_pipeline_primitives.h>

#include "grid.cuh"

extern "C" __global__ void still_in_flight(float* out, const float* in) {
    __shared__ float staged[128];
    size_t i = global_x();
    __pipeline_memcpy_async(&staged[threadIdx.x], &in[i], sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[i] = staged[127 - threadIdx.x];
}
