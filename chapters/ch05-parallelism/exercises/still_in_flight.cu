// Each block reverses its 128 elements. It fetches them with asynchronous copies, which go from
// global to shared memory without passing through a register. Every block is full.
//
// There is a barrier, but the data is not there.

// nvrtc: -arch=compute_80
#include <cuda_pipeline_primitives.h>

#include "grid.cuh"

extern "C" __global__ void still_in_flight(float* out, const float* in) {
    __shared__ float staged[128];
    size_t i = global_x();
    __pipeline_memcpy_async(&staged[threadIdx.x], &in[i], sizeof(float));
    __pipeline_commit();
    // TODO: what has finished when the barrier opens?
    __syncthreads();
    out[i] = staged[127 - threadIdx.x];
}
